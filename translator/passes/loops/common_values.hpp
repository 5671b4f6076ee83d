// The values that need no array with an element for each thread: those that the block can compute once, and those that
// a thread can compute again from its index.
#pragma once

#include "analysis/variables.hpp"
#include "passes/loops/thread_limit.hpp"

namespace cu2cl::passes {

class CommonValues {
public:
    /// Whether some thread is sure to evaluate an expression. If not, it must not be able to trap.
    enum class Use { Certain, Possible };

    /// Call for all code before asking about any.
    void note_changes(const ir::Block& code);
    /// The same in all threads, and never changed by one.
    void add_common(const ir::Variable* variable) { per_block_.insert(variable); }
    /// The same in all threads, and changed only by the block, between regions.
    void add_changing(const ir::Variable* variable);
    /// Notes which of the variables that it declares are such values.
    void classify(const ir::Stmt& stmt, Use use);
    /// The same for loads from one address, where every thread comes. `may_move` says whether the place could as well
    /// be read before the region.
    void classify_loads(const ir::Stmt& stmt, const std::function<bool(const ir::Expr&)>& may_move);
    /// Whether the loop's counting can be done once for all threads. Its counters are then common.
    bool claim_counters(const ir::Stmt& loop, Use use);
    /// The same, if that holds for its test too.
    bool claim_head(const ir::Stmt& loop, Use use);

    bool is_common(const ir::Expr& value, Use use) const;
    bool is_common(const ir::Variable* variable) const { return per_block_.contains(variable); }
    bool is_recomputable(const ir::Variable* variable) const { return recomputable_.contains(variable); }
    /// Adds to `variables` those that their values follow from.
    void add_sources(analysis::Variables& variables) const;
    KnownValues known_values() const;

private:
    std::optional<analysis::Variables> counters_of(const ir::Stmt& loop, Use use) const;

    analysis::Variables changed_;
    analysis::Variables per_block_;
    analysis::Variables changing_;
    analysis::Variables recomputable_;
    std::map<const ir::Variable*, ir::Expr> definitions_;
};

}  // namespace cu2cl::passes
