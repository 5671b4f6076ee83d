#include "driver_faults.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>

#include "build.hpp"

namespace cu2cl::runtime {
namespace {

constexpr const char* unoptimised = " -cl-opt-disable";

/// In a kernel with barriers, PoCL adds more to the loops that it takes for uniform, and often misjudges them. An
/// exit that depends on the work-item, and is never taken, keeps it off.
constexpr const char* loop_guard = R"(#define for(...) for (__VA_ARGS__) if (get_local_id(0) == 1 << 30) break; else
#define while(...) while ((__VA_ARGS__) && get_local_id(0) != 1 << 30)
#line 1
)";

}  // namespace

Remedy remedy_for(const Device& device, const Form& form, const KernelInfo& kernel) {
    // Oclgrind misreads the narrow switches and vector comparisons that its optimiser makes.
    if (device.found.kind == "oclgrind") return {unoptimised, ""};
    const bool has_general_barriers = std::ranges::count(kernel.needs, "general_barriers") > 0;
    // Intel's emulator gets such barriers wrong only when it optimises, and so does PoCL 3.
    if (device.found.kind == "fpga-emu") return {has_general_barriers ? unoptimised : "", ""};
    if (device.found.kind != "cpu" || device.found.platform_name != pocl_platform) return {};
    if (device.driver_major_version >= 7) {
        print_message_once(
            "warning: PoCL 7 miscompiles some kernels in every form; compare the results, or use PoCL 3");
    }
    // Nothing is known of the loops in an edited file.
    const bool has_irregular_loops = form.edited ? form.source.find("barrier(") != std::string::npos
                                                 : std::ranges::count(kernel.needs, "irregular_loops") > 0;
    if (!has_general_barriers) return {"", has_irregular_loops ? loop_guard : ""};
    if (device.driver_major_version < 4) return {unoptimised, has_irregular_loops ? loop_guard : ""};
    print_message_once("warning: PoCL 4 and later miscompile some kernels whose barriers stand as those of " +
                       kernel_label(kernel) +
                       " do; compare its results, or use the form of --target cpu, which has none");
    return {unoptimised, loop_guard};
}

}  // namespace cu2cl::runtime
