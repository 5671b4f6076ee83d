// What the rewrites of loops over threads share. Such a loop is `for (uint t = begin; t < end; t++)`, with begin <=
// end, and its rounds may run in any order: threads that do not meet have none.
#pragma once

#include "analysis/linear_forms.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {

inline ir::Variable* counter_of(const ir::Stmt& loop) { return loop.init.at(0).declarators.at(0).variable; }
const ir::Expr& begin_of(const ir::Stmt& loop);
const ir::Expr& end_of(const ir::Stmt& loop);

/// Whether leaving it out changes nothing. It may read memory.
bool is_pure(const ir::Expr& expr);
bool is_pure(const ir::Stmt& stmt);
bool mentions(const ir::Expr& expr, const Variables& variables);
std::size_t count_expressions(const ir::Block& code);
/// Puts a copy of `value` in the place of each use of the variable.
template <class Tree>
void substitute(Tree& code, const ir::Variable* variable, const ir::Expr& value) {
    ir::for_each_expr(code, [&](ir::Expr& expr) {
        if (expr.variable == variable) expr = value;
    });
}
/// The value that initialises a variable of that type, as an expression that can stand anywhere.
ir::Expr as_value_of(const ir::TypeRef& type, ir::Expr value);
/// A call of support code that returns a uint.
ir::Expr call_support(std::string_view name, std::vector<ir::Expr> arguments);
/// Drops the pure declarations that nothing uses.
void drop_unused(ir::Block& block);

/// One kernel's loops.
class Tuning {
public:
    Tuning(ir::Module& module, const ir::Function& kernel, const LoopFacts& facts);

    bool is_over_threads(const ir::Stmt& stmt) const;
    /// The variables that may differ from one round to the next.
    Variables varying_in(const ir::Stmt& loop) const;
    /// As at the start of the body.
    analysis::LinearForms forms_for(const ir::Stmt& loop) const;
    bool may_be_empty(const ir::Stmt& loop) const;

    /// Declares a uint that lies between the bounds of `loop`.
    ir::Expr declare_bound(const std::string& name, ir::Expr value, const ir::Stmt& loop, ir::Block& out);
    /// A loop like `model`. Its counter and the variables that `body` declares are replaced by new ones.
    ir::Stmt make_loop(const ir::Stmt& model, ir::Expr begin, ir::Expr end, ir::Block body);

    struct Interval {
        ir::Expr begin;
        ir::Expr end;
        /// What it takes for any round to be in it.
        std::optional<ir::Expr> condition{};
    };
    /// The rounds in which all of them hold. They are results of LinearForms::for_all_rounds.
    Interval solve(const ir::Stmt& loop, const analysis::LinearForms& forms, analysis::Inequalities inequalities,
                   const std::string& name, ir::Block& out);

    ir::Module& module;
    analysis::Ranges ranges;
    Variables counters;
    /// Those, and what follows from the counter of an outer loop.
    Variables positions;
    Variables addressed;
};

// Each returns what takes the place of the loop, or nothing if it does not apply.
using Rewritten = std::optional<ir::Block>;

/// Computes before the loop what is the same for all its threads.
Rewritten lift_common_values(Tuning& tuning, const ir::Stmt& loop);
/// Runs only the threads that pass a test such as `if (i < n)`, and drops the test.
Rewritten narrow_to_active_threads(Tuning& tuning, const ir::Stmt& loop);
/// Gives the threads that are far from all borders a loop without the tests and clamps for those.
Rewritten split_off_interior(Tuning& tuning, const ir::Stmt& loop);
/// Gives an `if` that only some threads pass a loop of its own, which can then be narrowed.
Rewritten separate_guarded_part(Tuning& tuning, const ir::Stmt& loop);
/// Where threads find their row and column by `i / width` and `i % width`, divides once for each row.
Rewritten walk_by_rows(Tuning& tuning, const ir::Stmt& loop);
/// Turns a grid-stride loop inside out, so that memory is walked in order.
Rewritten walk_in_memory_order(Tuning& tuning, const ir::Stmt& loop);
/// Moves the loop over threads into a loop that all go round alike, if it can be vectorised there.
Rewritten sink_into_common_loop(Tuning& tuning, const ir::Stmt& loop);
/// Makes one atomic operation of those with which the threads end, on one address.
Rewritten gather_atomics(Tuning& tuning, const ir::Stmt& loop);

/// Whether narrow_to_active_threads would run fewer threads for it.
bool can_narrow(analysis::LinearForms& forms, const ir::Expr& condition);

/// Tells `forms` the values of those variables that the statement declares and that are not among `changed`.
void note_definitions(analysis::LinearForms& forms, const ir::Stmt& stmt, const Variables& changed);

/// `left op right` is `holds`, as inequalities; nothing for `!=`.
std::optional<analysis::Inequalities> inequalities_for(ir::Op op, bool holds, const analysis::LinearForm& difference);

/// Looks through parentheses and conversions that keep a truth as it is.
const ir::Expr& bare_condition(const ir::Expr& condition);

}  // namespace cu2cl::passes
