#include "analysis/needs.hpp"

#include "ir/builtins/support.hpp"
#include "ir/builtins/table.hpp"
#include "ir/uses.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

bool measures_pointers(const ir::Expr& expr) {
    const bool orders = expr.is(ir::Op::Less) || expr.is(ir::Op::Greater) || expr.is(ir::Op::LessEqual) ||
                        expr.is(ir::Op::GreaterEqual);
    return (orders || expr.is(ir::Op::Subtract)) && expr[1].type->is_pointer();
}

}  // namespace

Needs needs_of(const ir::Kernel& kernel) {
    const std::vector<ir::Function*> functions = ir::call_tree(kernel.entry);
    Needs needs{.doubles = ir::uses_of(functions).has_doubles};
    for (const ir::Function* function : functions) {
        ir::for_each_expr(function->body, [&](const ir::Expr& expr) {
            needs.pointer_differences |= measures_pointers(expr);
            if (!expr.builtin) return;
            const builtins::CodeTraits traits = builtins::traits_of(expr);
            needs.doubles |= traits.uses_doubles;
            needs.int64_atomics |= traits.uses_int64_atomics;
            needs.atomics |= expr.builtin->effect == builtins::Effect::Atomic || is(expr, builtins::Id::Allocate) ||
                             is(expr, builtins::Id::BeginChild);
            needs.stack |= is(expr, builtins::Id::StackFrames);
        });
    }
    return needs;
}

}  // namespace cu2cl::analysis
