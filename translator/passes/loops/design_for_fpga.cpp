// Intel's compiler pipelines the loops of a kernel that calls no work-item function, and that is its best case.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/loops/passes.hpp"
#include "passes/loops/steady_values.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Query;
using ir::Variable;
using Shape = std::array<unsigned, 3>;

/// What CUDA gives a launch unless the program asks for more.
constexpr std::uint64_t usual_shared_bytes = 48 << 10, least_shared_bytes = 16;
constexpr std::uint64_t most_argument_bytes = 128 << 10;

bool is_given(const ir::Kernel& kernel, ir::Storage storage) {
    return std::ranges::any_of(kernel.body->parameters, [&](const Variable* parameter) {
        return parameter->stands_for && parameter->stands_for->storage == storage;
    });
}

unsigned threads_in(const Shape& block) { return block[0] * block[1] * block[2]; }

unsigned axes_of(const Shape& block) { return block[2] > 1 ? 3 : block[1] > 1 ? 2 : 1; }

class Designer {
public:
    Designer(ir::Module& module, ir::Kernel& kernel, const FpgaChoice& choice)
        : module_(module),
          kernel_(kernel),
          form_(kernel.form),
          choice_(choice),
          has_barriers_(analysis::Synchronization().is_in(kernel.body->body)),
          blocks_(choice.block[0] != 0 ? std::vector{choice.block} : kernel.launches.blocks),
          is_fixed_(blocks_.size() == 1 && (choice.block[0] == 0 || choice.simd > 1)) {
        for (const Shape& block : blocks_) {
            most_threads_ = std::max(most_threads_, threads_in(block));
            for (unsigned axis = 0; axis < 3; ++axis) largest_[axis] = std::max(largest_[axis], block[axis]);
        }
        if (blocks_.empty()) most_threads_ = kernel.max_threads != 0 ? kernel.max_threads : cuda_max_threads;
    }

    void design() {
        form_.is_own_entry = true;
        form_.is_scheduled ? write_loops() : keep_range();
    }

private:
    void explain(const std::string& design) { kernel_.body->trivia.leading.push_back("// " + design + "."); }

    void keep_range() {
        explain(choice_.wants_ndrange ? "An NDRange, as asked" : "An NDRange");
        if (choice_.simd > 1 && (!is_fixed_ || largest_[0] % choice_.simd != 0)) {
            throw Refusal(kernel_.body->where,
                          fmt::format("simd={0} needs one size of block for kernel {1}, with a multiple of {0} threads "
                                      "along x",
                                      choice_.simd, kernel_.name),
                          fmt::format("state it, as in --fpga {}=simd={},64", kernel_.name, choice_.simd));
        }
        if (!blocks_.empty() && threads_in(largest_) <= cuda_max_threads) {
            form_.max_block = largest_;
        } else if (has_barriers_) {
            // Barriers are built for the largest group, and only the launch knows its shape.
            form_.max_block = form_.thread_axes == 1   ? Shape{most_threads_, 1, 1}
                              : form_.thread_axes == 2 ? Shape{32, 32, 1}
                                                       : Shape{16, 8, 8};
        } else {
            return;
        }
        form_.has_fixed_block = is_fixed_;
        kernel_.body->grouping = is_fixed_ ? ir::Grouping::Fixed : ir::Grouping::Bounded;
        kernel_.body->largest_group = form_.max_block;
        if (choice_.simd > 1) kernel_.body->vector_width = choice_.simd;
    }

    void write_loops() {
        ir::Block locals = take_local_memory(kernel_.body->body);
        copy_changed_parameters(module_, kernel_);
        const ir::Block body = kernel_.body->body;
        const auto tells_blocks_apart = [](const auto& one) {
            return one.first == Query::LocalId || one.first == Query::GroupId;
        };
        const bool is_flat = !has_barriers_ && locals.empty() && !is_given(kernel_, ir::Storage::DynamicShared) &&
                             std::ranges::none_of(queries_in(body), tells_blocks_apart);
        form_.loop_axes = std::max(form_.named_axes, axes_of(largest_));
        if (!is_flat) choose_block();
        // Through the pointer table, a kernel can reach any buffer by a second way.
        // A poll waits for what it does not write itself.
        form_.has_distinct_buffers =
            !choice_.buffers_may_alias && !is_given(kernel_, ir::Storage::PointerTable) && !kernel_.polls;

        BlockProgram program = cut_with_few_arrays(body);
        ir::Block loops = loop_over_grid(kernel_, program, locals, is_flat);
        if (is_flat && !is_given(kernel_, ir::Storage::Log) && has_independent_rows(kernel_, body)) {
            ir::Stmt* along_x = &loops.back();
            for (unsigned axis = 1; axis < form_.loop_axes; ++axis) along_x = &along_x->body.back();
            along_x->hints.is_independent = true;
        }
        fit_warps_to_fpga(module_, loops, form_.has_fixed_block && most_threads_ % warp_size == 0);
        name_slots(loops);

        explain(is_flat         ? "A single work-item that loops over the grid"
                : has_barriers_ ? "A single work-item: each barrier ends one loop over the block's threads"
                                : "A single work-item that loops over the blocks and their threads");
        append(locals, std::move(loops));
        kernel_.body->body = std::move(locals);
        kernel_.body->grouping = ir::Grouping::SingleWorkItem;
    }

    void choose_block() {
        form_.has_fixed_block = is_fixed_;
        form_.thread_axes = std::max(is_fixed_ ? 1 : form_.thread_axes, axes_of(largest_));
        if (is_fixed_) form_.max_block = largest_;
        for (unsigned axis = 0; axis < 3 && !is_fixed_ && form_.thread_axes < form_.loop_axes; ++axis)
            form_.max_block[axis] = axis < form_.thread_axes ? cuda_max_threads : 1;
    }

    BlockProgram cut() {
        converge_block(module_, kernel_);
        BlockProgram program(module_, kernel_, most_threads_);
        program.is_for_fpga = true;
        if (choice_.unroll > 1) program.unroll = choice_.unroll;
        cut_at_barriers(program, std::exchange(kernel_.body->body, {}));
        return program;
    }

    /// Trial cuts show which variables would be arrays.
    BlockProgram cut_with_few_arrays(const ir::Block& body) {
        BlockProgram trial = cut();
        // Resumable threads, and those that jump, may be in different rounds of a loop.
        const bool is_tangled = ir::any_stmt(body, [](const ir::Stmt& stmt) {
            return stmt.flow != ir::Stmt::Flow::Structured || stmt.is(ir::Stmt::Kind::Label);
        });
        if (trial.carried.empty() || is_tangled) return trial;
        const auto carried_in = [](const BlockProgram& program) {
            const auto variables = std::views::keys(program.carried);
            return Variables(variables.begin(), variables.end());
        };
        ir::Block renamed = body;
        rename_formulas(module_, renamed, carried_in(trial));
        kernel_.body->body = renamed;
        const Variables carried = carried_in(cut());
        kernel_.body->body = std::move(renamed);
        const ir::Block shared = share_steady_values(module_, kernel_, carried);
        BlockProgram program = cut();
        for (const ir::Stmt& declaration : shared)
            declaration.declarators[0].variable->storage = ir::Storage::Automatic;
        program.body.insert(program.body.begin(), shared.begin(), shared.end());
        return program;
    }

    /// One macro is the length of all arrays with an element for each thread, so that it can be set in the text.
    void name_slots(ir::Block& loops) {
        ir::Expr slots = ir::make(ir::Expr::Kind::Constant, ir::scalar_type(ir::Scalar::Int));
        ir::for_each_stmt(loops, [&](const ir::Stmt& stmt) {
            Variable* array = stmt.declarators.empty() ? nullptr : stmt.declarators[0].variable;
            if (!array || !array->is_per_thread) return;
            if (!slots.constant) {
                slots.constant = &module_.constants.emplace_back(
                    ir::Constant{kernel_.name + "_THREADS", ir::integer(most_threads_), {}});
            }
            array->type = ir::modified(array->type,
                                       [&](ir::Type& type) { type.bound = std::make_shared<const ir::Expr>(slots); });
            form_.thread_slots = most_threads_;
        });
    }

    ir::Module& module_;
    ir::Kernel& kernel_;
    ir::Kernel::Form& form_;
    FpgaChoice choice_;
    bool has_barriers_;
    /// Those that the user has stated, or else the source; along each axis, and in all, the largest of them.
    std::vector<Shape> blocks_;
    Shape largest_{};
    unsigned most_threads_ = 0;
    bool is_fixed_;
};

}  // namespace

void design_for_fpga(ir::Module& module, const FpgaChoices& choices) {
    for (ir::Kernel& kernel : module.kernels) Designer(module, kernel, choices(kernel)).design();
}

void size_local_arguments(ir::Module& module, const FpgaChoices& choices) {
    for (const ir::Kernel& kernel : module.kernels) {
        const std::uint64_t dynamic =
            choices(kernel).shared_bytes.value_or(kernel.launches.shared_bytes.value_or(usual_shared_bytes));
        for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
            const ir::Argument& argument = kernel.arguments[i];
            const bool is_dynamic = argument.kind == ir::Argument::Kind::DynamicShared;
            if (!is_dynamic && argument.kind != ir::Argument::Kind::Local) continue;
            const std::uint64_t bytes =
                is_dynamic ? std::max(dynamic, least_shared_bytes) : size_of(*argument.variable->type);
            // Intel's compiler takes only a power of two. A launch that needs more than the most gets another form.
            kernel.entry->parameters[i]->local_bytes =
                std::bit_ceil(std::min(bytes + argument.spare_bytes, most_argument_bytes));
        }
    }
}

void note_threads_macros(ir::Module& module) {
    for (ir::Kernel& kernel : module.kernels) {
        for (const Variable* variable : ir::variables_of(*kernel.body)) {
            if (variable->is_per_thread) kernel.form.threads_macro = variable->type->bound->constant->name;
        }
    }
}

}  // namespace cu2cl::passes
