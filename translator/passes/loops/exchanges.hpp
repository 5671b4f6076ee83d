// A warp operation in two halves: what each lane offers, and what it makes of all offers once the lanes have met.
#pragma once

#include "ir/builtins/table.hpp"
#include "ir/ir.hpp"

namespace cu2cl::passes {

/// What the lanes that have met know.
struct Met {
    ir::Expr lanes{};
    /// A bit for each lane that has offered a true vote.
    ir::Expr votes{};
    /// The address of the first lane's value, in an array with a warp's room before and after.
    ir::Expr values{};
    ir::Expr lane{};
};

/// Whether it is the half of a shuffle that reads another lane's offer.
bool is_shuffle(const ir::Expr& expr);

class Exchange {
public:
    /// `stmt` is a meeting. Arguments that could change before the lanes meet are declared in `before`.
    Exchange(ir::Module& module, ir::Stmt stmt, ir::Block& before);

    const ir::Expr& call() const { return call_; }
    /// At most one of these two is set. A value is a uint or a ulong.
    std::optional<ir::Expr> vote() const;
    std::optional<ir::Expr> value() const;
    /// Whether the result is the same for all lanes with one mask, and takes a loop to find.
    bool is_reduction() const;

    ir::Expr result(const Met& met) const;
    /// The statement that takes the meeting's place, if its result is used.
    ir::Block receive(ir::Expr result) const;

private:
    std::size_t offered() const { return call_.builtin->takes_mask ? 1 : 0; }
    ir::TypeRef value_type() const;
    ir::Expr named(ir::Expr lanes) const;
    ir::Expr biased(ir::Expr bits) const;

    ir::Expr call_;
    ir::Variable* variable_;
};

}  // namespace cu2cl::passes
