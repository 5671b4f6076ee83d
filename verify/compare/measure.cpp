#include "compare/measure.hpp"

#include <algorithm>
#include <cmath>

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "compare/hidden_integers.hpp"

namespace cu2cl::verify {
namespace {

struct Place {
    std::uint64_t element = 0;
    std::size_t field = 0;
    Difference difference;
};

/// The values outside the tolerance in some stretch of the frame.
struct Failures {
    std::uint64_t elements = 0;
    double least = std::numeric_limits<double>::infinity();
    std::optional<Place> first;
    std::optional<Place> worst;

    void append(const Failures& later) {
        elements += later.elements;
        least = std::min(least, later.least);
        if (!first) first = later.first;
        if (later.worst && (!worst || later.worst->difference.error > worst->difference.error)) worst = later.worst;
    }
};

std::size_t count_elements_with_failure(const std::vector<std::uint8_t>& failed, std::size_t width) {
    std::uint32_t count = 0;
    const auto* flags = reinterpret_cast<const std::byte*>(failed.data());
    if (width == 2) {
        for (std::size_t i = 0; i < failed.size() / 2; ++i) count += load<std::uint16_t>(flags, i) != 0 ? 1 : 0;
        return count;
    }
    for (std::size_t i = 0; i < failed.size(); i += width) count += std::memchr(flags + i, 1, width) != nullptr ? 1 : 0;
    return count;
}

// The peak is known only at the end, but a second pass would double the reading. So each piece is judged by the peak
// so far, which can only fail too much; failures from before the peak's last rise are reviewed at the end.
class Measurer {
public:
    Measurer(FramePair frames, std::optional<Scalar> precision, const MeasureOptions& options)
        : frames_(std::move(frames)),
          options_(options),
          precision_(precision),
          layout_(frames_.reference->layout()),
          total_(frames_.reference->elements()),
          peaks_(layout_.fields.size()) {}

    Measurement run() {
        Failures early;
        Failures late;
        std::uint64_t early_end = 0;
        for_each_piece(total_, [&] {
            if (raise_peaks()) {
                early.append(std::exchange(late, {}));
                early_end = first_;
            }
            judge_piece(late, true);
        });
        review(early, early_end);
        early.append(late);
        return conclude(early);
    }

private:
    template <class Action>
    void for_each_piece(std::uint64_t end, const Action& action) {
        const std::size_t length = piece_length(layout_);
        for (first_ = 0; first_ < end; first_ += length) {
            count_ = std::min<std::uint64_t>(length, end - first_);
            reference_ = frames_.reference->read(first_, count_);
            port_ = frames_.port->read(first_, count_);
            action();
            if (options_.progress) options_.progress->show(first_, total_);
        }
    }

    bool raise_peaks() {
        const std::byte* before = frames_.before ? frames_.before->read(first_, count_) : nullptr;
        bool raised = false;
        for (std::size_t index = 0; index < peaks_.size(); ++index) {
            const Field& field = layout_.fields[index];
            if (field.type == Scalar::pointer) continue;
            const auto [peak, nans] =
                survey(values_of(field), before ? gather(layout_, field, before, count_, before_values_) : nullptr);
            result_.nans += nans;
            raised = raised || peak > peaks_[index];
            peaks_[index] = std::max(peaks_[index], peak);
        }
        return raised;
    }

    void review(Failures& early, std::uint64_t end) {
        if (early.elements == 0) return;
        if (peaks_.size() == 1) {
            const double bound = limits(0).absolute;
            if (early.least > bound) return;
            if (early.worst->difference.error <= bound) end = 0;
        }
        early = {};
        for_each_piece(end, [&] { judge_piece(early, false); });
    }

    int ulp_shift() const {
        return precision_ && is_floating(*precision_)
                   ? info(Scalar::f64).fraction_bits - info(*precision_).fraction_bits
                   : 0;
    }

    Limits limits(std::size_t field) const {
        const Scalar stored = layout_.fields[field].type;
        const Scalar type = precision_.value_or(stored);
        const Tolerance& given = options_.tolerance;
        if (type == Scalar::pointer || type == Scalar::boolean) return {};
        if (frames_.before && !is_floating(type)) return {rounded_bound(stored, given.absolute.value_or(0))};

        const double of_peak = is_default(given) ? info(type).default_tolerance : given.peak.value_or(0);
        double peak = peaks_[field];
        for (const Frame* frame : {frames_.reference.get(), frames_.port.get()}) {
            if (is_default(given) && frame->format().table) peak = std::min(peak, frame->format().table->least_peak);
        }
        // A marker is above the peak, and so is its own measure.
        Limits limits{std::max(given.absolute.value_or(0), of_peak * peak),
                      std::max(given.relative.value_or(0), of_peak)};
        const std::uint64_t ulp = given.ulp.value_or(0);
        if (is_floating(type)) {
            limits.ulp = std::min(ulp, UINT64_MAX >> ulp_shift()) << ulp_shift();
        } else {
            limits.absolute = std::max(limits.absolute, static_cast<double>(ulp));
        }
        limits.absolute = rounded_bound(stored, limits.absolute);
        return limits;
    }

    Values values_of(const Field& field) {
        const std::byte* reference = gather(layout_, field, reference_, count_, reference_values_);
        return {field.type, reference, gather(layout_, field, port_, count_, port_values_), reference,
                count_ * field.values()};
    }

    /// The parts of a complex number are both relative to the larger one.
    Values scaled_values_of(const Field& field) {
        Values values = values_of(field);
        if (options_.tolerance.relative && field.width() == 2 && is_floating(field.type)) {
            scale_.resize(count_ * field.size());
            spread_pairs(field.type, values.reference, values.count, scale_.data());
            values.scale = scale_.data();
        }
        return values;
    }

    void judge_piece(Failures& failures, bool first_pass) {
        const bool identical = std::memcmp(reference_, port_, count_ * layout_.size) == 0;
        element_failed_.clear();
        for (std::size_t index = 0; index < peaks_.size(); ++index) {
            const Field& field = layout_.fields[index];
            if (first_pass) result_.values += count_ * field.values();
            if (first_pass && identical) result_.ulps[0] += count_ * field.values();
            if (identical) continue;
            const Values values = scaled_values_of(field);
            const Scan found = scan(values, limits(index));
            if (first_pass) add_statistics(field, values, found);
            if (found.failed != 0) add_failures(index, values, found, failures);
        }
        failures.elements += std::count(element_failed_.begin(), element_failed_.end(), 1);
    }

    void add_statistics(const Field& field, const Values& values, const Scan& found) {
        result_.non_finite += found.non_finite;
        result_.coarse += found.coarse;
        squared_error_ += found.squared_error;
        if (options_.count_ulps) count_ulps(values, ulp_shift(), result_.ulps);
        if (found.max_error <= result_.max_error) return;
        result_.max_error = found.max_error;
        largest_ = locate(field, values, [&](std::size_t i) { return errors_[i] == found.max_error; });
    }

    void add_failures(std::size_t index, const Values& values, const Scan& found, Failures& failures) {
        const Field& field = layout_.fields[index];
        const std::size_t width = field.values();
        const bool may_be_first = !failures.first || failures.first->element >= first_;
        const bool is_worst = !failures.worst || found.greatest_failure > failures.worst->difference.error;
        if (may_be_first || is_worst || width > 1 || peaks_.size() > 1) {
            failed_.resize(values.count);
            mark_failures(values, limits(index), found, failed_.data());
        }
        if (may_be_first) {
            const Place place = locate(field, values, [&](std::size_t i) { return failed_[i] != 0; });
            if (!failures.first || place.element < failures.first->element) failures.first = place;
        }
        if (is_worst) {
            failures.worst = locate(
                field, values, [&](std::size_t i) { return failed_[i] != 0 && errors_[i] == found.greatest_failure; });
        }
        failures.least = std::min(failures.least, found.least_failure);
        if (peaks_.size() == 1) {
            failures.elements += width == 1 ? found.failed : count_elements_with_failure(failed_, width);
            return;
        }
        element_failed_.resize(count_);
        for (std::size_t i = 0; i < values.count; ++i) element_failed_[i / width] |= failed_[i];
    }

    template <class Predicate>
    Place locate(const Field& field, const Values& values, const Predicate& wanted) {
        errors_.resize(values.count);
        list_errors(values, errors_.data());
        std::size_t i = 0;
        while (i + 1 < values.count && !wanted(i)) ++i;
        const auto text = [&](const std::byte* side) { return text_of(field.type, side + i * info(field.type).size); };
        const std::uint64_t element = first_ + i / field.values();
        return {element,
                static_cast<std::size_t>(&field - layout_.fields.data()),
                {coordinates(element), field.value_name(i % field.values()), text(values.reference), text(values.port),
                 errors_[i]}};
    }

    std::vector<std::int64_t> coordinates(std::uint64_t element) const {
        const FrameFormat& format = frames_.reference->format();
        std::vector<std::int64_t> coordinates(format.shape.size());
        for (std::size_t step = 0; step < coordinates.size(); ++step) {
            const std::size_t axis = format.column_major ? step : coordinates.size() - 1 - step;
            coordinates[axis] = static_cast<std::int64_t>(element % format.shape[axis]) + frames_.origin;
            element /= format.shape[axis];
        }
        return coordinates;
    }

    Measurement conclude(const Failures& failures) {
        const FrameFormat& format = frames_.reference->format();
        result_.elements = total_;
        result_.differing = failures.elements;
        if (failures.first) result_.first = failures.first->difference;
        if (const std::optional<Place>& worst = failures.worst ? failures.worst : largest_) {
            result_.worst = worst->difference;
            result_.worst_field = worst->field;
            for (std::size_t axis = 0; axis < format.shape.size(); ++axis) {
                result_.worst_index =
                    result_.worst_index * format.shape[axis] + (worst->difference.coordinates[axis] - frames_.origin);
            }
        }
        for (const double peak : peaks_) result_.peak = std::max(result_.peak, peak);
        if (result_.max_error > 0) {
            const auto finite = static_cast<double>(result_.values - result_.non_finite);
            // The squares of extreme doubles overflow or vanish, but the RMS has bounds that do not.
            result_.rms_error = std::clamp(std::sqrt(squared_error_ / finite), result_.max_error / std::sqrt(finite),
                                           result_.max_error);
            result_.psnr = 20 * std::log10((format.white > 0 ? format.white : result_.peak) / result_.rms_error);
        }
        return result_;
    }

    FramePair frames_;
    const MeasureOptions& options_;
    std::optional<Scalar> precision_;
    const Layout& layout_;
    std::uint64_t total_;
    std::vector<double> peaks_;

    Measurement result_;
    double squared_error_ = 0;
    std::optional<Place> largest_;

    // The current piece.
    std::uint64_t first_ = 0;
    std::size_t count_ = 0;
    const std::byte* reference_ = nullptr;
    const std::byte* port_ = nullptr;

    std::vector<std::byte> reference_values_;
    std::vector<std::byte> port_values_;
    std::vector<std::byte> before_values_;
    std::vector<std::byte> scale_;
    std::vector<double> errors_;
    std::vector<std::uint8_t> failed_;
    std::vector<std::uint8_t> element_failed_;
};

bool differ_only_in_scalar(const Layout& a, const Layout& b) {
    return a.is_plain() && b.is_plain() && a.fields.front().values() == b.fields.front().values();
}

std::string mismatch_in_text(const TableText& reference, const TableText& port) {
    const auto first_difference = [](const std::vector<std::string>& a, const std::vector<std::string>& b) {
        if (a.empty() || b.empty() || a == b) return std::string();
        const auto [in_a, in_b] = std::ranges::mismatch(a, b);
        return printable(formatted("'{:.60}' against '{:.60}'", in_a == a.end() ? "" : in_a->c_str(),
                                   in_b == b.end() ? "" : in_b->c_str()));
    };
    if (reference.header != port.header && std::ranges::is_permutation(reference.header, port.header))
        fail("the tables have their columns in unlike order: {}", first_difference(reference.header, port.header));
    if (const std::string lines = first_difference(reference.numbers_above, port.numbers_above); !lines.empty())
        fail("lines above the tables have numbers, and differ: {}; if they are titles, start them with #", lines);
    const std::string labels = first_difference(reference.labels, port.labels);
    return labels.empty() ? labels : "the labels differ: " + labels;
}

}  // namespace

std::size_t piece_length(const Layout& layout) { return std::max<std::size_t>(1, (128 << 10) / layout.size); }

const std::byte* gather(const Layout& layout, const Field& field, const std::byte* elements, std::size_t count,
                        std::vector<std::byte>& scratch) {
    const std::size_t size = field.size();
    if (size == layout.size || count == 1) return elements + field.offset;
    scratch.resize(count * size);
    for (std::size_t i = 0; i < count; ++i)
        std::memcpy(&scratch[i * size], elements + i * layout.size + field.offset, size);
    return scratch.data();
}

std::string mismatch_between(const Frame& reference, const Frame& port) {
    const Layout& a = reference.layout();
    const Layout& b = port.layout();
    if (a != b && !differ_only_in_scalar(a, b)) {
        return a.name == b.name ? formatted("the fields of {} differ", a.name)
                                : formatted("the types differ: {} against {}", a.name, b.name);
    }
    if (squeezed(reference.format().shape) != squeezed(port.format().shape)) {
        return formatted("the shapes differ: {} against {}", shape_text(reference.format().shape),
                         shape_text(port.format().shape));
    }
    if (reference.format().table && port.format().table)
        return mismatch_in_text(*reference.format().table, *port.format().table);
    return {};
}

std::optional<Scalar> make_alike(FramePair& frames) {
    if (frames.reference->format().column_major != frames.port->format().column_major) {
        frames.reference = row_major(std::move(frames.reference));
        frames.port = row_major(std::move(frames.port));
    }
    if (frames.before && frames.reference->layout() == frames.port->layout()) reveal_hidden_integers(frames);
    if (!frames.reference->layout().is_plain()) return std::nullopt;
    const ScalarInfo& a = info(frames.reference->layout().fields.front().type);
    const ScalarInfo& b = info(frames.port->layout().fields.front().type);
    if (a.scalar == b.scalar) return std::nullopt;
    const auto inexact = [](const ScalarInfo& type) { return type.size == 8 && type.fraction_bits == 0; };
    const auto reaches = [](const ScalarInfo& type) { return type.size == 8 || type.scalar == Scalar::f32; };
    if ((inexact(a) && reaches(b)) || (inexact(b) && reaches(a))) {
        fail("{} cannot be compared exactly with {}; save both frames as one type", a.numpy_name, b.numpy_name);
    }
    frames.reference = widened(std::move(frames.reference));
    frames.port = widened(std::move(frames.port));
    if (a.fraction_bits == 0 && b.fraction_bits == 0) return Scalar::i64;
    if (a.fraction_bits == 0 || b.fraction_bits == 0) return a.fraction_bits == 0 ? b.scalar : a.scalar;
    return a.size < b.size ? a.scalar : b.scalar;
}

Measurement measure(FramePair frames, const MeasureOptions& options) {
    validate(options.tolerance);
    std::string type = frames.reference->layout().name;
    if (frames.port->layout().name != type) type += " against " + frames.port->layout().name;
    const Shape shape = frames.reference->format().shape;

    Measurement result;
    result.mismatch = mismatch_between(*frames.reference, *frames.port);
    if (result.mismatch.empty()) {
        const std::optional<Scalar> precision = make_alike(frames);
        result = Measurer(std::move(frames), precision, options).run();
    }
    result.type = type;
    result.shape = shape;
    return result;
}

}  // namespace cu2cl::verify
