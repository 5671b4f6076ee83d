// The public comparison API, and the words for its tolerances and results.
#include <cu2cl/compare.hpp>

#include <cmath>
#include <ostream>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "compare/measure.hpp"
#include "frames/formats.hpp"

namespace cu2cl {
namespace verify {

void validate(const Tolerance& tolerance) {
    for (const std::optional<double>& bound : {tolerance.absolute, tolerance.relative, tolerance.peak}) {
        if (bound && (*bound < 0 || !std::isfinite(*bound))) {
            fail("a tolerance must be finite and not negative, but one is {}", *bound);
        }
    }
}

bool is_default(const Tolerance& tolerance) {
    return !tolerance.absolute && !tolerance.relative && !tolerance.ulp && !tolerance.peak;
}

std::string tolerance_text(const Tolerance& tolerance) {
    if (is_default(tolerance)) {
        return formatted("{} of the peak for float, {} for double, {} for half, none for integers (the default)",
                         info(Scalar::f32).default_tolerance, info(Scalar::f64).default_tolerance,
                         info(Scalar::f16).default_tolerance);
    }
    std::vector<std::string> bounds;
    if (tolerance.absolute) bounds.push_back(formatted("{} absolute", *tolerance.absolute));
    if (tolerance.relative) bounds.push_back(formatted("{} relative", *tolerance.relative));
    if (tolerance.ulp) bounds.push_back(formatted("{} ULP", *tolerance.ulp));
    if (tolerance.peak) bounds.push_back(formatted("{} of the peak", *tolerance.peak));
    return join(bounds, ", or ");
}

std::string difference_text(const Difference& difference, const std::string& array) {
    std::string place;
    for (const std::int64_t coordinate : difference.coordinates) {
        place += formatted("{}{}", place.empty() ? "" : ", ", coordinate);
    }
    const char* dot = difference.field.empty() || difference.field.starts_with('[') ? "" : ".";
    return formatted("{}[{}]{}{}: reference {}, port {}", array, place, dot, difference.field, difference.reference,
                     difference.port);
}

std::string count_text(const Comparison& comparison) {
    if (!comparison.mismatch.empty()) return comparison.mismatch;
    std::string text = formatted("{} of {} {}", grouped(comparison.differing), counted(comparison.elements, "element"),
                                 comparison.differing == 1 ? "differs" : "differ");
    if (comparison.non_finite != 0) {
        text += formatted(" ({} with an unmatched NaN or infinity)", counted(comparison.non_finite, "value"));
    }
    return text;
}

std::string error_text(const Comparison& comparison) {
    return formatted("max error {:.3g}, RMS error {:.3g}, peak {:.4g}, PSNR {:.1f} dB{}", comparison.max_error,
                     comparison.rms_error, comparison.peak, comparison.psnr,
                     comparison.non_finite != 0 ? ", over the finite values" : "");
}

}  // namespace verify

std::string Comparison::describe() const {
    std::string text = verify::count_text(*this);
    if (!mismatch.empty()) return text;
    if (worst) text += "; the worst is " + verify::difference_text(*worst);
    return text + "; " + verify::error_text(*this);
}

std::ostream& operator<<(std::ostream& stream, const Comparison& comparison) { return stream << comparison.describe(); }

Comparison detail::compare(ElementType type, const void* reference, std::size_t reference_count, const void* port,
                           std::size_t port_count, const Tolerance& tolerance) {
    const verify::Layout layout = verify::numpy_type(formatted("{}{}", type.kind, type.size)).value().layout;
    const auto frame = [&](const void* data, std::size_t count) {
        return verify::stored_frame({layout, {count}},
                                    verify::Storage({static_cast<const std::byte*>(data), count * layout.size}));
    };
    return verify::measure({frame(reference, reference_count), frame(port, port_count)}, {tolerance});
}

Comparison compare_files(const std::string& reference, const std::string& port, const Tolerance& tolerance) {
    return verify::measure({verify::open_frame(reference), verify::open_frame(port)}, {tolerance});
}

}  // namespace cu2cl
