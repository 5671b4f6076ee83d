// At a launch the runtime knows what nvcc cannot: the block's size, and which pointers alias. It passes that to the
// macros of ir/builtins/launch.cl.
#include <algorithm>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using Exclusive = ir::Variable::Exclusive;
using Kind = ir::Argument::Kind;

/// Whether a thread may see what another wrote. A compiler would move accesses through a restrict pointer past the
/// barrier or fence that orders them.
bool threads_communicate(const ir::Kernel& kernel) {
    const auto orders = [&](const Expr& expr) {
        if (expr.type->is_volatile || is(expr, builtins::Id::Allocate) || is(expr, builtins::Id::Free)) return true;
        return expr.builtin && expr.builtin->effect >= builtins::Effect::Atomic;
    };
    return std::ranges::any_of(ir::call_tree(kernel.entry),
                               [&](const ir::Function* function) { return ir::any_expr(function->body, orders); });
}

bool is_written(const ir::Kernel& kernel, const ir::Argument& argument) {
    if (argument.kind == Kind::Buffer) return kernel.pointers.at(argument.index).access.writes;
    return std::ranges::none_of(kernel.variable_access,
                                [&](const auto& one) { return one.first == argument.variable && !one.second.writes; });
}

void qualify_buffers(ir::Kernel& kernel) {
    // Through the pointer table, a kernel can reach any buffer by a second way.
    const bool has_table = std::ranges::count(kernel.arguments, Kind::PointerTable, &ir::Argument::kind) > 0;
    const bool communicates = threads_communicate(kernel);
    for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
        const ir::Argument& argument = kernel.arguments[i];
        ir::Variable& parameter = *kernel.entry->parameters[i];
        // Each is a variable of its own, and one work-item does all accesses.
        if (argument.kind == Kind::Local && kernel.form.loops_over_block) parameter.exclusive = Exclusive::Always;
        if (argument.kind != Kind::Buffer && argument.kind != Kind::Variable) continue;
        if (!has_table && !kernel.polls && !(communicates && is_written(kernel, argument)))
            parameter.exclusive = Exclusive::IfDistinct;
        parameter.is_aligned_buffer = !kernel.form.loops_over_block;
    }
}

/// The compiler then loads neighbouring elements four at a time, as nvcc does.
void align_shared_arrays(const ir::Kernel& kernel) {
    constexpr std::uint64_t alignment = 16, most_shared_bytes = 48 << 10;
    std::vector<ir::Variable*> arrays = ir::variables_of(*kernel.body);
    std::erase_if(
        arrays, [](const ir::Variable* one) { return one->storage != ir::Storage::Shared || !one->type->is_array(); });
    if (kernel.static_shared_bytes + alignment * arrays.size() > most_shared_bytes) return;
    for (ir::Variable* array : arrays) {
        if (alignment_of(*array->type) < alignment) array->alignment = std::max(array->alignment, alignment);
    }
}

/// They are on the stack.
void size_arrays_by_block(const ir::Kernel& kernel) {
    for (ir::Variable* array : ir::variables_of(*kernel.body)) {
        if (!array->is_per_thread) continue;
        Expr bound = ir::integer(static_cast<std::int64_t>(array->type->count));
        bound.text = "CU2CL_SLOTS(" + bound.text + ")";
        array->type = ir::modified(array->type, [&](ir::Type& type) { type.bound = std::make_shared<Expr>(bound); });
    }
}

}  // namespace

void prepare_variants(ir::Module& module) {
    unsigned number = 0;
    for (ir::Kernel& kernel : module.kernels) {
        kernel.form.number = ++number;
        // Else it would be compiled twice.
        kernel.body->is_kernel = kernel.body == kernel.entry;
        kernel.entry->variant = number;
        if (!kernel.form.loops_over_block) kernel.entry->grouping = ir::Grouping::OneGroupABlock;
        qualify_buffers(kernel);
        kernel.form.loops_over_block ? size_arrays_by_block(kernel) : align_shared_arrays(kernel);
        ir::for_each_expr(kernel.entry->body, [](Expr& expr) {
            if (!expr.builtin || expr.builtin->id != builtins::Id::Advance) return;
            expr[1] = ir::call_builtin(builtins::Id::Offset, expr[1].type, {expr[1]});
        });
    }
    // The compiler then skips those that only other kernels call.
    for (ir::Function* function : ir::reachable_functions(module)) {
        function->is_static = !function->is_kernel;
    }
}

}  // namespace cu2cl::passes
