// PoCL makes loops over the work-items of a group by itself, but keeps every value in memory, and miscompiles or
// cannot optimise many kernels with barriers. So one work-item runs each block, in loops that it can vectorise.
#include <algorithm>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/loops/passes.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;

constexpr unsigned cuda_max_threads = 1024;
/// Arrays whose size is a multiple of 4 KiB would all compete for the same lines of the cache.
constexpr unsigned slots_of_padding = 16;
/// Of all threads together; the driver's threads have 8 MiB of stack.
constexpr std::uint64_t most_carried_bytes = 2 << 20;

/// PoCL 3 crashes once the address of a __local variable stands in a constant vector. The program's own are arguments
/// by now; the arrays of exchanges become private, which is the same where a group is one work-item.
void make_private(ir::Variable& array, ir::Block& body) {
    array.storage = ir::Storage::Automatic;
    const auto is_array = [&](const Expr& expr) { return expr.variable == &array; };
    ir::for_each_expr(body, [&](Expr& expr) {
        if (expr.type->is_pointer() && (expr.is(Expr::Kind::Decay) || expr.is(Op::Add)) &&
            is_array(expr.is(Op::Add) && expr[0].is(Expr::Kind::Decay) ? expr[0][0] : expr[0])) {
            expr.type = ir::pointer_to(expr.type->element, ir::Space::Private);
        }
    });
}

/// Returns why the kernel cannot have this form, as the end of a sentence; empty if it has it now.
std::string write_loops(ir::Module& module, ir::Kernel& kernel, const analysis::Uniformity& uniformity) {
    ir::Block body = kernel.body->body;
    interleave_loops(body, uniformity);
    if (kernel.needs_nvidia) return "it has inline PTX";
    if (std::string obstacle = support_obstacle(kernel); !obstacle.empty()) return obstacle;
    if (std::string obstacle = obstacle_to_cutting(body, uniformity); !obstacle.empty()) return obstacle;
    const unsigned axes = thread_axes_of(kernel);
    ir::Block locals = take_local_memory(body);
    for (ir::Variable* parameter : copy_changed_parameters(module, kernel, body)) parameter->name += "_argument";
    const unsigned slots = (kernel.max_threads != 0 ? kernel.max_threads : cuda_max_threads) + slots_of_padding;
    kernel.form.loops_over_block = true;
    BlockProgram program = cut_at_barriers(module, kernel, body, uniformity, slots);
    if (program.carried_bytes() * slots > most_carried_bytes) return "its threads keep over 2 MiB across barriers";

    kernel.form.is_own_entry = true;
    for (unsigned axis = 0; axis < 3; ++axis) kernel.form.max_block[axis] = axis < axes ? cuda_max_threads : 1;
    kernel.has_plain_barriers = true;
    kernel.has_irregular_loops = false;
    ir::Block loops = loop_over_block(module, kernel, std::move(program), axes);
    // The exchanges have left the portable form's scratch memory unused.
    std::erase_if(kernel.body->parameters, [&](const ir::Variable* parameter) {
        return parameter->stands_for && parameter->stands_for->is_local_argument &&
               !ir::any_expr(loops, [&](const Expr& expr) { return expr.variable == parameter; });
    });
    for (const ir::Stmt& local : locals) make_private(*local.declarators.at(0).variable, loops);
    append(locals, std::move(loops));
    kernel.body->body = std::move(locals);
    return {};
}

}  // namespace

void design_for_cpu(ir::Module& module, Report& report) {
    const analysis::Uniformity uniformity(module);
    std::vector<ir::Kernel> kept;
    for (ir::Kernel& kernel : module.kernels) {
        const std::string obstacle = write_loops(module, kernel, uniformity);
        if (obstacle.empty()) {
            kept.push_back(std::move(kernel));
        } else {
            report.left_out.push_back({kernel.name, kernel.body->where, "cannot be loops, because " + obstacle, true});
        }
    }
    module.kernels = std::move(kept);
}

}  // namespace cu2cl::passes
