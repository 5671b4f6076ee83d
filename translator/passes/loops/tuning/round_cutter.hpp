// Cuts a loop over threads into three: before one of its statements, that statement, and after it. What a later part
// needs of an earlier one is computed again, or else carried in an array, for a strip of threads at a time.
#pragma once

#include "passes/loops/tuning/tuning.hpp"

namespace cu2cl::passes {

class RoundCutter {
public:
    /// `loop` must outlive it.
    RoundCutter(Tuning& tuning, const ir::Stmt& loop, std::size_t at);

    bool is_possible() const { return is_possible_; }
    bool carries() const { return !carried_.empty(); }
    /// The most threads of a strip.
    std::int64_t strip() const;

    /// An expression of the statement, for the given thread and in terms that hold outside the loop.
    std::optional<ir::Expr> outside(ir::Expr expr, const ir::Expr& thread) const;
    /// The same, if it is the same for all threads.
    std::optional<ir::Expr> common(const ir::Expr& expr) const;

    /// Makes the loop that runs `body`, which is code of the statement, for the strip's threads below `end`.
    using Part = std::function<ir::Stmt(ir::Block body, const ir::Expr& end)>;
    /// Makes what takes the statement's place, for the threads from `first` to below `last`.
    using Middle = std::function<ir::Block(const ir::Expr& first, const ir::Expr& last, const Part& part)>;
    /// All three parts. Without `batch`, strips are as long as they can be.
    ir::Block assemble(const Middle& middle, std::optional<ir::Expr> batch = {});

private:
    Tuning& tuning_;
    const ir::Stmt& loop_;
    ir::Block before_;
    ir::Block after_;
    Variables varying_;
    /// In order.
    ir::Block recomputed_;
    std::vector<ir::Variable*> carried_;
    std::uint64_t carried_bytes_ = 0;
    bool is_possible_ = true;
};

}  // namespace cu2cl::passes
