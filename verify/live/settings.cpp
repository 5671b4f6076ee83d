#include "live/settings.hpp"

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/sizes.hpp"
#include "base/system/environment.hpp"
#include "base/text.hpp"
#include "compare/measure.hpp"

namespace cu2cl::verify {
namespace {

Tolerance parse_tolerance(const std::string& text) {
    Tolerance tolerance;
    for (const std::string& bound : split_list(text)) {
        const std::vector<std::string> parts = split_list(bound, "=");
        const std::string key = parts.size() == 2 ? parts[0] : "";
        bool valid = false;
        if (key == "abs") valid = (tolerance.absolute = parse_real(parts[1])).has_value();
        if (key == "rel") valid = (tolerance.relative = parse_real(parts[1])).has_value();
        if (key == "peak") valid = (tolerance.peak = parse_real(parts[1])).has_value();
        if (key == "ulp") valid = (tolerance.ulp = parse_count(parts[1])).has_value();
        if (!valid) fail("CU2CL_VERIFY_TOLERANCE has '{}'; write any of abs=1e-6,rel=1e-4,ulp=4,peak=1e-5", bound);
    }
    validate(tolerance);
    return tolerance;
}

}  // namespace

Settings Settings::from_environment(const std::vector<const runtime::KernelInfo*>& kernels) {
    const auto kernels_in = [&](const char* variable) {
        KernelSelection selection(system::environment(variable), variable);
        selection.check_names(kernels);
        return selection;
    };
    const auto frames_in = [](const char* variable) { return FrameSelection(system::environment(variable), variable); };

    Settings settings;
    if (!system::environment("CU2CL_VERIFY").empty()) {
        settings.verify = {kernels_in("CU2CL_VERIFY"), frames_in("CU2CL_VERIFY_FRAMES")};
        settings.tolerance = parse_tolerance(system::environment("CU2CL_VERIFY_TOLERANCE"));
        settings.report_folder = system::environment("CU2CL_VERIFY_REPORT");
        settings.reference_device = system::environment("CU2CL_VERIFY_AGAINST");
    }
    settings.capture_folder = system::environment("CU2CL_CAPTURE");
    if (!settings.capture_folder.empty()) {
        settings.capture = {kernels_in("CU2CL_CAPTURE_KERNELS"), frames_in("CU2CL_CAPTURE_FRAMES")};
        if (const std::string limit = system::environment("CU2CL_CAPTURE_LIMIT"); !limit.empty())
            settings.capture_limit = parse_size(limit, "CU2CL_CAPTURE_LIMIT");
    }
    if (!system::environment("CU2CL_FRAME_KERNEL").empty()) settings.frame_kernel = kernels_in("CU2CL_FRAME_KERNEL");

    std::vector<std::string> routed;
    for (const std::string& route : split_list(system::environment("CU2CL_ROUTE")))
        routed.push_back(route.substr(0, route.find('=')));
    if (!routed.empty()) settings.routed.emplace(join(routed, ","), "CU2CL_ROUTE");
    return settings;
}

}  // namespace cu2cl::verify
