// A DSP has few cores, and is fast in long, plain loops. So each work-item loops over a share of the grid, and where
// the kernel does not tell blocks apart, its loops run across them.
#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Query;
using ir::Stmt;

bool has_local_memory(const ir::Kernel& kernel) {
    return std::ranges::any_of(kernel.body->parameters, [](const ir::Variable* parameter) {
        return parameter->stands_for && ir::space_of(parameter->stands_for->storage) == ir::Space::Local;
    });
}

/// Else it would be part of the loop over warps, and walk memory a warp's width at a time.
void end_stride_loops_with_barrier(ir::Function& kernel) {
    const analysis::Definitions definitions(kernel.body);
    const analysis::Uniformity uniformity(kernel, analysis::Uniformity::Among::Block);
    const auto strides = [&](const Expr& expr) {
        return expr.is(Expr::Kind::Assign) && expr.op == ir::Op::Add &&
               ir::any_expr(definitions.origin_of(expr[1]), [](const Expr& part) {
                   return part.is(Expr::Kind::WorkItem) &&
                          (part.query == Query::GlobalSize || part.query == Query::LocalSize);
               });
    };
    analysis::Synchronization meetings, barriers(analysis::Synchronization::Scope::Block);
    std::optional<std::size_t> last;
    for (std::size_t at = 0; at < kernel.body.size(); ++at) {
        const Stmt& stmt = kernel.body[at];
        if (uniformity.divergent_jumps(stmt).any() || barriers.is_in(stmt)) return;
        if (meetings.is_in(stmt)) {
            if (!last) return;
            kernel.body.insert(kernel.body.begin() + static_cast<std::ptrdiff_t>(*last) + 1,
                               ir::statement(ir::call_builtin(builtins::Id::SyncThreads, ir::void_type(), {})));
            return;
        }
        if (stmt.is_loop() && ir::any_expr(stmt, strides)) last = at;
    }
}

void design(ir::Module& module, ir::Kernel& kernel) {
    ir::Function& function = *kernel.body;
    const auto tells_blocks_apart = [](const auto& one) {
        return one.first == Query::LocalId || one.first == Query::GroupId;
    };
    const bool is_flat = !analysis::Synchronization().is_in(function.body) && !has_local_memory(kernel) &&
                         std::ranges::none_of(queries_in(function.body), tells_blocks_apart);
    kernel.form.loop_axes = kernel.form.named_axes;
    BlockProgram program = begin_block_program(module, kernel, end_stride_loops_with_barrier);
    function.body = loop_over_share(kernel, program, is_flat);
    tune_loops_for_dsp(module, function, program.facts);
}

}  // namespace

void design_for_dsp(ir::Module& module) {
    for (ir::Kernel& kernel : module.kernels) {
        if (!kernel.form.is_scheduled) continue;
        const bool takes_turns = kernel.polls || ir::any_stmt(kernel.body->body, [](const Stmt& stmt) {
                                     return stmt.flow == Stmt::Flow::Resumable;
                                 });
        takes_turns ? loop_over_threads(module, kernel) : design(module, kernel);
    }
}

}  // namespace cu2cl::passes
