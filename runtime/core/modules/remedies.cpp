#include "core/modules/remedies.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>

#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {
namespace {

constexpr const char* unoptimised = " -cl-opt-disable";

/// An exit that depends on the work-item, and is never taken, keeps a compiler from taking a loop for uniform.
constexpr const char* loop_guard = R"(#define for(...) for (__VA_ARGS__) if (get_local_id(0) == 1 << 30) break; else
#define while(...) while ((__VA_ARGS__) && get_local_id(0) != 1 << 30)
#line 1
)";

}  // namespace

Remedy remedy_for(const DriverTraits& traits, const Form& form, const KernelInfo& kernel) {
    const bool has_general_barriers = kernel.needs.contains(Need::general_barriers);
    if (has_general_barriers && !traits.breaks_general_barriers.empty()) {
        print_message_once("warning: " + std::string(traits.breaks_general_barriers) +
                           " miscompile some kernels whose barriers stand as those of " + kernel_label(kernel) +
                           " do; compare its results with those of the cpu form, which has none");
        return {unoptimised, loop_guard};
    }
    Remedy remedy;
    if (traits.optimiser_is_unsound || (has_general_barriers && traits.optimiser_breaks_general_barriers)) {
        remedy.options = unoptimised;
    }
    if (!traits.misjudges_loops || kernel.loops_over_block || kernel.loop_axes != 0) return remedy;
    // Nothing is known of the loops in an edited file.
    const bool has_irregular_loops =
        form.edited ? form.source.find("barrier(") != std::string::npos : kernel.needs.contains(Need::irregular_loops);
    if (has_irregular_loops) remedy.preamble = loop_guard;
    return remedy;
}

}  // namespace cu2cl::runtime
