#include "pipeline/forms.hpp"

#include "passes/opencl/passes.hpp"
#include "passes/schedule/passes.hpp"
#include "writers/opencl/opencl.hpp"

namespace cu2cl::pipeline {
namespace {

using ir::Module;
using ir::Stage;
using passes::Scheduling;

Step step(std::string_view name, void (*pass)(Module&), Stage gains = {}, Stage loses = {}) {
    return {name, [pass](Module& module, const Context& /*context*/) { pass(module); }, gains, loses};
}

Step step(std::string_view name, void (*pass)(Module&, const passes::FpgaChoices&)) {
    return {name, [pass](Module& module, const Context& context) { pass(module, context.fpga_choices); }};
}

Steps joined(std::initializer_list<Steps> parts) {
    Steps all;
    for (const Steps& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

// The passes that take more than a module.

const Step choose_for_warps{"choose_for_warps", [](Module& module, const Context& context) {
                                passes::choose_for_warps(module, context.form.has_warps);
                            }};
const Step drop_inline_ptx{"drop_inline_ptx", [](Module& module, const Context& context) {
                               passes::drop_inline_ptx(module, context.has_nvidia_form);
                           }};
const Step add_entries{"add_entries",
                       [](Module& module, const Context& context) { passes::add_entries(module, context.form.limits); },
                       Stage::Entries};
const Step check_limits{"check_limits", [](Module& module, const Context& context) {
                            passes::check_limits(module, context.form.name(), context.form.limits, context.report);
                        }};
const Step warn_of_hardware_costs{"warn_of_hardware_costs", [](Module& module, const Context& context) {
                                      passes::warn_of_hardware_costs(module, context.report);
                                  }};
const Step pair_sines{"pair_sines", [](Module& module, const Context& context) {
                          // NVIDIA's fast intrinsics are cheaper apart.
                          if (!context.form.has_warps || !module.allows_fast_math) passes::pair_sines(module);
                      }};

passes::WantedSchedule wanted_schedule(const Context& context, Scheduling usual) {
    return [&context, usual](const ir::Kernel& kernel) {
        const bool is_range = context.form.takes_fpga_choices && context.fpga_choices(kernel).wants_ndrange;
        return is_range ? Scheduling::Never : usual;
    };
}

Step order_lock_step_code(Scheduling usual) {
    return {"order_lock_step_code", [usual](Module& module, const Context& context) {
                passes::order_lock_step_code(module, wanted_schedule(context, usual));
            }};
}

Step choose_schedules(Scheduling usual) {
    return {"choose_schedules", [usual](Module& module, const Context& context) {
                passes::choose_schedules(module, wanted_schedule(context, usual), context.report);
            }};
}

const Step pass_local_memory = step("pass_local_memory", passes::pass_local_memory);
const Step pass_variables_down = step("pass_variables_down", passes::pass_variables_down, Stage::PassedVariables);
const Step pass_queries_down = step("pass_queries_down", passes::pass_queries_down);
const Step loop_over_blocks = step("loop_over_blocks", passes::loop_over_blocks);
const Step plain_local_atomics = step("plain_local_atomics", passes::plain_local_atomics);
const Step unroll_short_loops = step("unroll_short_loops", passes::unroll_short_loops);

Step unroll_shuffles(passes::FloatUnit unit) {
    return {"unroll_shuffles",
            [unit](Module& module, const Context& /*context*/) { passes::unroll_shuffles(module, unit); }};
}

const Step prepare_variants = step("prepare_variants", passes::prepare_variants);
// Always last, since every pass makes names.
const Step assign_names = step("assign_names", passes::assign_names);

const Steps lower_accesses{
    step("align_reinterpreted_arrays", passes::align_reinterpreted_arrays),
    // It looks at accesses that the lowerings below hide in calls.
    step("permit_type_punning", passes::permit_type_punning),
    // Before printf, whose functions are made for one space of each string.
    step("lower_any_space", passes::lower_any_space),
    step("lower_printf", passes::lower_printf),
    step("protect_lane_stores", passes::protect_lane_stores),
};

/// For a device without warps, whose barriers the whole group must reach.
Steps lower_without_warps(Scheduling usual) {
    return joined({
        // The last two also look at accesses that are about to be hidden.
        {choose_for_warps, drop_inline_ptx, order_lock_step_code(usual), step("mark_polls", passes::mark_polls)},
        lower_accesses,
        // After every pass that adds meetings. The first two add the log and scratch memory.
        {choose_schedules(usual),
         step("converge_barriers", passes::converge_barriers, Stage::ConvergedBarriers | Stage::CompleteCalls),
         step("classify_barriers", passes::classify_barriers),
         step("pass_overaligned_memory", passes::pass_overaligned_memory)},
    });
}

// In each list, variables are passed down after every pass that uses them, and local memory becomes arguments before
// that, since it is then treated like dynamic shared memory. Limits are checked once the arguments are known.

Steps portable_steps() {
    return joined({
        lower_without_warps(Scheduling::IfNeeded),
        {pass_local_memory, pass_variables_down, pass_queries_down, loop_over_blocks, add_entries, assign_names},
    });
}

/// NVIDIA's barriers are CUDA's. A thread that idled at one would also hang the shuffles of its warp.
Steps nvidia_steps() {
    return joined({
        // Sines are paired before instructions replace the calls.
        {pair_sines, choose_for_warps,
         step("use_native_instructions", passes::use_native_instructions, Stage::CompleteCalls)},
        lower_accesses,
        {pass_variables_down, add_entries, prepare_variants, assign_names},
    });
}

Steps cpu_steps() {
    return joined({
        {pair_sines},
        lower_without_warps(Scheduling::Always),
        {pass_local_memory, pass_variables_down, pass_queries_down, plain_local_atomics, unroll_short_loops,
         loop_over_blocks, unroll_shuffles(passes::FloatUnit::Vector), add_entries, prepare_variants, assign_names},
    });
}

Steps fpga_steps() {
    return joined({
        {pair_sines},
        {step("use_fpga_arithmetic", passes::use_fpga_arithmetic)},
        lower_without_warps(Scheduling::Always),
        // The design comes once all of a kernel's __local variables are at its top, from where they go above the loops.
        {pass_variables_down, pass_queries_down, plain_local_atomics,
         step("unroll_inner_loops", passes::unroll_inner_loops)},
        {step("mark_streams", passes::mark_streams), step("design_for_fpga", passes::design_for_fpga)},
        {add_entries, step("size_local_arguments", passes::size_local_arguments),
         step("restrict_distinct_buffers", passes::restrict_distinct_buffers), check_limits, warn_of_hardware_costs,
         assign_names, step("note_threads_macros", passes::note_threads_macros)},
    });
}

Steps dsp_steps(const Steps& before_entries, const Steps& after_entries) {
    return joined({
        {pair_sines},
        lower_without_warps(Scheduling::Always),
        {pass_local_memory, pass_variables_down, pass_queries_down, plain_local_atomics, unroll_short_loops,
         step("design_for_dsp", passes::design_for_dsp), unroll_shuffles(passes::FloatUnit::Scalar)},
        // After the passes that know maths functions by their rows.
        {step("use_quick_maths", passes::use_quick_maths)},
        before_entries,
        {add_entries, prepare_variants},
        after_entries,
        {check_limits, assign_names},
    });
}

}  // namespace

const Steps& shared_steps() {
    static const Steps steps{
        // These change parameters, so they come before any pass looks at those.
        step("share_carry_flag", passes::share_carry_flag),
        step("pass_texture_views", passes::pass_texture_views),
        // While expressions are still as the user wrote them, and before functions are copied.
        step("sequence_operands", passes::sequence_operands),
        step("hoist_temporaries", passes::hoist_temporaries),
        // Once the order of calls is fixed, and before any pass follows them.
        step("lower_recursion", passes::lower_recursion, Stage::NoRecursion),
        step("keep_last_errors", passes::keep_last_errors),
        // While every expression has CUDA's type in print.
        step("clamp_shifts", passes::clamp_shifts),
        step("simplify", passes::simplify),
        step("use_known_operands", passes::use_known_operands),
        // Once bit casts and squares are built-ins, and while there is one copy of each function.
        {"use_single_precision",
         [](Module& module, const Context& context) {
             if (context.is_single_precision) passes::use_single_precision(module);
         }},
        step("narrow_doubles", passes::narrow_doubles),
        // It changes which space a variable is in.
        step("limit_constant_arguments", passes::limit_constant_arguments),
        step("assign_address_spaces", passes::assign_address_spaces, Stage::AddressSpaces),
        // Before accesses are hidden in calls.
        step("analyze_access", passes::analyze_access),
        // Once a null pointer can stand for any result, and it is known what memory each loop reads.
        step("end_failed_threads", passes::end_failed_threads),
        step("find_polls", passes::find_polls),
    };
    return steps;
}

// The one list of targets. The commands ask the translator for it, and the runtime reads the manifests.
std::span<const Form> all_forms() {
    const writers::Writer* opencl = &writers::opencl();
    static const Form forms[] = {
        {.target = {"portable"}, .steps = portable_steps(), .writer = opencl, .is_always_made = true},
        {.target = {"nvidia", {"nvidia"}}, .steps = nvidia_steps(), .writer = opencl, .has_warps = true},
        {.target = {"cpu", {"pocl-cpu", "cpu", "fpga", "dsp"}},
         .steps = cpu_steps(),
         .writer = opencl,
         .is_always_made = true},
        {.target = {.name = "intel-fpga", .runs_on = {"fpga"}, .has_origins = true},
         .steps = fpga_steps(),
         .writer = opencl,
         .limits = {.argument_bytes = 256},
         .takes_fpga_choices = true},
        {.target = {"ti-c66x", {"c66x", "dsp"}, "1.1"},
         .steps = dsp_steps({step("carry_in_local_memory", passes::carry_in_local_memory)},
                            {step("support_opencl_1_1", passes::support_opencl_1_1)}),
         .writer = opencl,
         .limits =
             {.argument_bytes = 1024, .stack_bytes = 10 << 10, .has_int64_atomics = false, .takes_structs = false},
         .cost_of_doubles = {{},
                             "it computes in double, which takes a C66x longer than float",
                             "use float where it is enough, or --single-precision"}},
        {.target = {"hexagon", {"dsp"}},
         .steps = dsp_steps({step("use_hexagon_maths", passes::use_hexagon_maths)}, {}),
         .writer = opencl},
    };
    return forms;
}

}  // namespace cu2cl::pipeline
