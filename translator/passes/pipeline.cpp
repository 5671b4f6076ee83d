#include <fmt/core.h>

#include "emit/opencl.hpp"
#include "ir/verify.hpp"
#include "passes/passes.hpp"

namespace cu2cl::passes {
namespace {

struct Runner {
    ir::Module& module;
    bool dumps = false;
    bool has_spaces = true;

    void check(const char* name) const {
        if (dumps) fmt::print(stderr, "// ---- after {}\n{}", name, emit::dump(module));
        ir::verify(module, name, has_spaces);
    }
    void operator()(void (*pass)(ir::Module&), const char* name) {
        pass(module);
        has_spaces |= pass == assign_address_spaces;
        check(name);
    }
};

}  // namespace

void lower_operations(ir::Module& module, bool has_warps, bool dump_after_each) {
    Runner run{module, dump_after_each};
    choose_for_warps(module, has_warps);
    if (has_warps) {
        run(use_native_instructions, "use_native_instructions");
    } else {
        run(drop_inline_ptx, "drop_inline_ptx");
        run(order_lock_step_code, "order_lock_step_code");
    }
    run(align_reinterpreted_arrays, "align_reinterpreted_arrays");
    // This and the one above look at accesses that the lowerings below hide in calls.
    run(permit_type_punning, "permit_type_punning");
    // Before printf, whose functions are made for one space of each string.
    run(lower_any_space, "lower_any_space");
    run(lower_printf, "lower_printf");
    run(protect_lane_stores, "protect_lane_stores");
    // NVIDIA's barriers are CUDA's. A thread that idled there would also hang the shuffles of its warp.
    if (has_warps) return;
    // After every pass that adds barriers; it adds scratch memory itself.
    run(converge_barriers, "converge_barriers");
    run(classify_barriers, "classify_barriers");
}

void lower_to_opencl(ir::Module& module, bool dump_after_each, const std::function<void()>& branch) {
    Runner run{module, dump_after_each, false};
    run.check("import");

    // While expressions are still as the user wrote them, and before functions are copied.
    run(sequence_operands, "sequence_operands");
    run(hoist_temporaries, "hoist_temporaries");
    // While every expression has CUDA's type in print.
    run(clamp_shifts, "clamp_shifts");
    run(simplify, "simplify");
    run(use_known_operands, "use_known_operands");
    // It changes which space a variable is in.
    run(limit_constant_arguments, "limit_constant_arguments");
    run(assign_address_spaces, "assign_address_spaces");
    // Before accesses are hidden in calls.
    run(analyze_access, "analyze_access");
    if (branch) branch();
    lower_operations(module, false, dump_after_each);
    // After every pass that uses such variables.
    run(pass_variables_down, "pass_variables_down");
    run(add_entries, "add_entries");
    // Last, since every pass makes names.
    run(assign_names, "assign_names");
}

}  // namespace cu2cl::passes
