#include "core/launch/variants.hpp"

#include <string>

namespace cu2cl::runtime {
namespace {

/// Each takes a build. Further launches share one that assumes nothing.
constexpr std::size_t most_variants = 8;

/// Offsets cost too little for a second build to be rid of them.
bool suits(const LaunchFacts& built_for, const LaunchFacts& launch) {
    return built_for.block == launch.block && built_for.has_distinct_buffers == launch.has_distinct_buffers &&
           (launch.has_no_offsets || !built_for.has_no_offsets);
}

std::string definitions(const KernelInfo& kernel, const LaunchFacts& facts) {
    std::string options = " -DCU2CL_KERNEL=" + std::to_string(kernel.number);
    for (std::size_t axis = 0; axis < 3 && facts.block[0] != 0; ++axis) {
        options += std::string(" -DCU2CL_BLOCK_") + "XYZ"[axis] + "=" + std::to_string(facts.block[axis]);
    }
    if (facts.has_no_offsets) options += " -DCU2CL_NO_OFFSETS";
    if (facts.has_distinct_buffers) options += " -DCU2CL_DISTINCT";
    return options;
}

}  // namespace

BuiltKernel& variant_for(BuiltKernel& kernel, const LaunchFacts& facts) {
    for (const auto& [built_for, variant] : kernel.variants) {
        if (built_for.block[0] == 0 || suits(built_for, facts)) return *variant;
    }
    const LaunchFacts assumed = kernel.variants.size() < most_variants ? facts : LaunchFacts{};
    BuiltKernel& variant = build_variant(kernel, definitions(*kernel.info, assumed));
    kernel.variants.emplace_back(assumed, &variant);
    return variant;
}

}  // namespace cu2cl::runtime
