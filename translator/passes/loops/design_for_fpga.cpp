// Intel's compiler pipelines the loops of a kernel that calls no work-item function, and that is its best case.
#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/passes.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Query;
using ir::Variable;

bool is_given(const ir::Kernel& kernel, ir::Storage storage) {
    return std::ranges::any_of(kernel.body->parameters, [&](const Variable* parameter) {
        return parameter->stands_for && parameter->stands_for->storage == storage;
    });
}

/// Whether, of each buffer that is written, a thread touches only the element at its global id.
bool threads_are_independent(const ir::Kernel& kernel, const ir::Block& body) {
    const Variables changed = analysis::changed_variables(body);
    Variables ids;
    const auto is_id = [&](const Expr& value) {
        const Expr* bare = &value;
        while ((bare->is(Expr::Kind::Cast) || bare->is(Expr::Kind::Paren)) && bare->type->is_integer() &&
               size_of(*bare->type) >= 4) {
            bare = &(*bare)[0];
        }
        return ids.contains(bare->variable) || (bare->is(Expr::Kind::WorkItem) && bare->query == Query::GlobalId);
    };
    ir::for_each_stmt(body, [&](const ir::Stmt& stmt) {
        for (const auto& [variable, initializer] : stmt.declarators) {
            const bool holds_any_id = variable->type->is_integer() && size_of(*variable->type) >= 4;
            if (holds_any_id && initializer && is_id(*initializer) && !changed.contains(variable)) ids.insert(variable);
        }
    });
    const auto stays_in_own_element = [&](const ir::PointerArgument& pointer) {
        if (!pointer.access.writes) return true;
        const Variable* parameter = kernel.body->parameters[pointer.parameter];
        int other_uses = 0;
        ir::for_each_expr(body, [&](const Expr& expr) {
            other_uses += static_cast<int>(expr.variable == parameter);
            other_uses -=
                static_cast<int>(expr.is(Expr::Kind::Index) && expr[0].variable == parameter && is_id(expr[1]));
            const bool takes_address = expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay);
            const Expr* through = takes_address ? ir::root_pointer(expr[0]) : nullptr;
            other_uses += static_cast<int>(through && through->variable == parameter);
        });
        return other_uses == 0;
    };
    return !is_given(kernel, ir::Storage::Log) && std::ranges::all_of(kernel.pointers, stays_in_own_element) &&
           std::ranges::none_of(kernel.variable_access, [](const auto& one) { return one.second.writes; });
}

class Designer {
public:
    Designer(ir::Module& module, ir::Kernel& kernel, const FpgaChoice& choice)
        : module_(module),
          kernel_(kernel),
          choice_(choice),
          has_barriers_(analysis::Synchronization().is_in(kernel.body->body)),
          axes_(kernel.form.named_axes) {
        for (unsigned axis = 0; axis < 3; ++axis) axes_ = choice.block[axis] > 1 ? std::max(axes_, axis + 1) : axes_;
    }

    void design() {
        kernel_.form.is_own_entry = true;
        kernel_.form.is_scheduled ? write_loops() : keep_range();
    }

private:
    unsigned max_threads() const {
        const auto& [x, y, z] = choice_.block;
        return x != 0 ? x * y * z : kernel_.max_threads != 0 ? kernel_.max_threads : cuda_max_threads;
    }

    void explain(const std::string& design) { kernel_.body->trivia.leading.push_back("// " + design + "."); }

    void keep_range() {
        explain(choice_.wants_ndrange ? "An NDRange, as asked" : "An NDRange");
        auto& block = kernel_.form.max_block;
        if (choice_.block[0] != 0) {
            block = choice_.block;
        } else if (has_barriers_) {
            // Barriers are built for the largest group, and only the launch knows its shape.
            block = axes_ == 1   ? std::array{max_threads(), 1U, 1U}
                    : axes_ == 2 ? std::array{32U, 32U, 1U}
                                 : std::array{16U, 8U, 8U};
        } else {
            return;
        }
        kernel_.body->grouping = ir::Grouping::Bounded;
        kernel_.body->largest_group = block;
    }

    void write_loops() {
        ir::Block locals = take_local_memory(kernel_.body->body);
        converge_block(module_, kernel_);
        copy_changed_parameters(module_, kernel_);
        const ir::Block body = std::exchange(kernel_.body->body, {});
        BlockProgram program(module_, kernel_, max_threads());
        cut_at_barriers(program, body);

        const auto tells_blocks_apart = [](const auto& one) {
            return one.first == Query::LocalId || one.first == Query::GroupId;
        };
        const bool is_flat = !has_barriers_ && locals.empty() && !is_given(kernel_, ir::Storage::DynamicShared) &&
                             std::ranges::none_of(queries_in(body), tells_blocks_apart);
        ir::Kernel::Form& form = kernel_.form;
        form.loop_axes = axes_;
        const auto declares_slots = [](const ir::Stmt& stmt) {
            return !stmt.declarators.empty() && stmt.declarators[0].variable->is_per_thread;
        };
        if (ir::any_stmt(program.body, declares_slots)) form.max_block = choice_.block;
        // Through the pointer table, a kernel can reach any buffer by a second way.
        // A poll waits for what it does not write itself.
        form.has_distinct_buffers =
            !choice_.buffers_may_alias && !is_given(kernel_, ir::Storage::PointerTable) && !kernel_.polls;
        const bool is_independent =
            is_flat && axes_ == 1 && form.has_distinct_buffers && threads_are_independent(kernel_, body);

        explain(is_flat         ? "A single work-item that loops over the grid"
                : has_barriers_ ? "A single work-item: each barrier ends one loop over the block's threads"
                                : "A single work-item that loops over the blocks and their threads");
        ir::Block loops = loop_over_grid(kernel_, program, locals, is_flat);
        loops.back().hints.is_independent = is_independent;
        append(locals, std::move(loops));
        kernel_.body->body = std::move(locals);
        kernel_.body->grouping = ir::Grouping::SingleWorkItem;
    }

    ir::Module& module_;
    ir::Kernel& kernel_;
    FpgaChoice choice_;
    bool has_barriers_;
    unsigned axes_;
};

}  // namespace

void design_for_fpga(ir::Module& module, const FpgaChoices& choices) {
    for (ir::Kernel& kernel : module.kernels) Designer(module, kernel, choices(kernel)).design();
}

}  // namespace cu2cl::passes
