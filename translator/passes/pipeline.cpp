#include <fmt/core.h>

#include "emit/opencl.hpp"
#include "ir/verify.hpp"
#include "passes/passes.hpp"

namespace cu2cl::passes {

void lower_to_opencl(ir::Module& module, bool dump_after_each, const std::function<void()>& branch) {
    bool has_spaces = false;
    const auto check = [&](const char* name) {
        if (dump_after_each) fmt::print(stderr, "// ---- after {}\n{}", name, emit::dump(module));
        ir::verify(module, name, has_spaces);
    };
    const auto run = [&](void (*pass)(ir::Module&), const char* name) {
        pass(module);
        has_spaces |= pass == assign_address_spaces;
        check(name);
    };
    check("import");

    // While expressions are still as the user wrote them, and before functions are copied.
    run(simplify, "simplify");
    // It changes which space a variable is in.
    run(limit_constant_arguments, "limit_constant_arguments");
    run(assign_address_spaces, "assign_address_spaces");
    // These two look at accesses that the lowerings below hide in calls.
    run(analyze_access, "analyze_access");
    run(order_lock_step_code, "order_lock_step_code");
    run(permit_type_punning, "permit_type_punning");
    // Before printf, whose functions are made for one space of each string.
    run(lower_any_space, "lower_any_space");
    run(lower_printf, "lower_printf");
    run(protect_lane_stores, "protect_lane_stores");
    // After every pass that adds barriers; it adds scratch memory itself.
    run(converge_barriers, "converge_barriers");
    run(classify_barriers, "classify_barriers");
    if (branch) branch();
    // After every pass that uses such variables.
    run(pass_variables_down, "pass_variables_down");
    run(add_entries, "add_entries");
    // Last, since every pass makes names.
    run(assign_names, "assign_names");
}

}  // namespace cu2cl::passes
