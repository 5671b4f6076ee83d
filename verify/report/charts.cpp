#include "report/charts.hpp"

#include <algorithm>
#include <cmath>

#include "base/formatted.hpp"
#include "base/numbers.hpp"

namespace cu2cl::verify {
namespace {

// The plot area, inside a view box of 540 by 190.
constexpr double left = 46;
constexpr double right = 530;
constexpr double top = 10;
constexpr double bottom = 166;
constexpr std::size_t most_points = 240;

std::string label(double x, double y, std::string_view anchor, const std::string& text) {
    return formatted(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, text);
}

std::string grid_line(double y, const std::string& text) {
    return formatted(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", left, y, right) + label(left - 6, y + 4, "end", text);
}

std::string chart(std::string_view title, const std::string& body) {
    return formatted(R"(<svg viewBox="0 0 540 190" role="img" aria-label="{}">{}</svg>)", title, body);
}

/// Whole powers of ten from `low` to `high`, with zero on the floor below them.
class LogAxis {
public:
    LogAxis(double least, double greatest)
        : low_(static_cast<int>(std::floor(std::log10(least)))),
          high_(std::max(low_ + 1, static_cast<int>(std::ceil(std::log10(greatest))))) {}

    double y(double value) const { return value > 0 ? y_of_exponent(std::log10(value)) : bottom; }

    std::string grid() const {
        std::string text = grid_line(bottom, "0");
        for (int exponent = high_; exponent >= low_; exponent -= (high_ - low_) / 6 + 1) {
            const bool spelt = exponent >= -2 && exponent <= 3;
            text += grid_line(y_of_exponent(exponent),
                              spelt ? formatted("{:g}", std::pow(10, exponent)) : formatted("1e{}", exponent));
        }
        return text;
    }

private:
    double y_of_exponent(double exponent) const {
        return top + (bottom - 16 - top) * (high_ - exponent) / (high_ - low_);
    }

    int low_;
    int high_;
};

/// One check or, in a long run, the worst of several.
struct Point {
    std::uint64_t frame = 0;
    double max_error = 0;
    double rms_error = 0;
    bool failed = false;
    /// It failed in a way that has no size, such as a NaN or a missing frame.
    bool broken = false;
    bool measured = false;
};

std::vector<Point> points_of(const std::vector<Check>& checks) {
    const std::size_t group = (checks.size() + most_points - 1) / most_points;
    std::vector<Point> points;
    for (std::size_t i = 0; i < checks.size(); ++i) {
        if (i % group == 0) points.push_back({checks[i].frame});
        Point& point = points.back();
        point.failed = point.failed || !checks[i].same();
        point.broken = point.broken || !checks[i].problem.empty();
        for (const auto& [name, result] : checks[i].outputs) {
            point.measured = point.measured || result.mismatch.empty();
            point.max_error = std::max(point.max_error, result.max_error);
            point.rms_error = std::max(point.rms_error, result.rms_error);
            point.broken = point.broken || result.non_finite != 0 || !result.mismatch.empty();
        }
    }
    return points;
}

std::string bin_name(std::size_t bin) {
    constexpr std::size_t bins = UlpHistogram().size();
    if (bin == bins - 1) return "NaN";
    if (bin == bins - 2) return "more";
    const std::uint64_t bound = bin == 0 ? 0 : std::uint64_t{1} << (bin - 1);
    if (bound >= 1 << 20) return formatted("{}M", bound >> 20);
    return bound >= 1 << 10 ? formatted("{}K", bound >> 10) : std::to_string(bound);
}

}  // namespace

std::string error_chart(const Subject& subject) {
    const std::vector<Point> points = points_of(subject.checks);
    const double greatest = subject.total.max_error > 0 ? subject.total.max_error : 1;
    double least = greatest;
    for (const Point& point : points) {
        if (point.rms_error > 0) least = std::min(least, point.rms_error);
    }
    const LogAxis axis(least, greatest);
    const double step = (right - left) / static_cast<double>(points.size());
    std::string max_line;
    std::string rms_line;
    std::string marks;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Point& point = points[i];
        const double x = left + step * (static_cast<double>(i) + 0.5);
        if (point.broken) marks += formatted(R"(<path class="broken" d="M{:.1f} {}V{}"/>)", x, top, bottom);
        if (i % (points.size() / 10 + 1) == 0) marks += label(x, bottom + 17, "middle", std::to_string(point.frame));
        if (!point.measured) continue;
        const double radius = std::clamp(step / 3, 1.5, 3.5);
        max_line += formatted("{:.1f},{:.1f} ", x, axis.y(point.max_error));
        rms_line += formatted("{:.1f},{:.1f} ", x, axis.y(point.rms_error));
        marks += formatted(R"(<circle class="rms" cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", x, axis.y(point.rms_error),
                           radius * 0.7);
        marks += formatted(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="{:.1f}">)"
                           "<title>frame {}: max {:.3g}, RMS {:.3g}</title></circle>",
                           point.failed ? "failed" : "max", x, axis.y(point.max_error), radius, point.frame,
                           point.max_error, point.rms_error);
    }
    return chart("Error over frames",
                 formatted(R"({}<polyline class="max" points="{}"/><polyline class="rms" points="{}"/>{})", axis.grid(),
                           max_line, rms_line, marks));
}

std::string ulp_chart(const UlpHistogram& histogram) {
    const LogAxis axis(1, std::max(1.0, static_cast<double>(*std::max_element(histogram.begin(), histogram.end()))));
    // The last two bins have long names, and get twice the room.
    const double step = (right - left) / static_cast<double>(histogram.size() + 2);
    std::string body = axis.grid();
    double x = left;
    for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
        const bool wide = bin + 2 >= histogram.size();
        const double width = wide ? 2 * step : step;
        const double y = axis.y(static_cast<double>(histogram[bin]));
        body += formatted(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}">)"
                          "<title>{}: {}</title></rect>",
                          bin + 1 == histogram.size() ? "failed" : "max", x + (width - step) / 2 + 2, y, step - 4,
                          bottom - y, bin_name(bin), counted(histogram[bin], "value"));
        if (wide || bin < 5 || bin % 2 == 1) body += label(x + width / 2, bottom + 17, "middle", bin_name(bin));
        x += width;
    }
    return chart("ULP histogram", body);
}

}  // namespace cu2cl::verify
