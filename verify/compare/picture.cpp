#include "compare/picture.hpp"

#include <algorithm>
#include <cmath>

namespace cu2cl::verify {
namespace {

constexpr std::uint64_t longest_side = 640;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double unseen = -infinity;

std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

/// The divisor of `count` that is closest to a 4:3 image, which finds 640 for 307,200.
std::uint64_t likely_width(std::uint64_t count) {
    const auto ideal = static_cast<std::uint64_t>(std::round(std::sqrt(static_cast<double>(count) * 4 / 3)));
    for (std::uint64_t distance = 0; distance <= ideal / 4; ++distance) {
        if (count % (ideal + distance) == 0) return ideal + distance;
        if (count % (ideal - distance) == 0) return ideal - distance;
    }
    return ideal;
}

/// The part of the frame that is shown.
struct Window {
    std::uint64_t first = 0;
    std::uint64_t elements = 0;
    std::uint64_t columns = 0;
    std::uint64_t channels = 1;
    bool folded = false;
};

Window choose_window(const Measurement& measurement, const std::optional<Shape>& given) {
    Shape shape = squeezed(measurement.shape);
    if (shape.size() < 2 && given && element_count(*given) == measurement.elements) shape = squeezed(*given);
    Window window;
    if (shape.size() >= 2 && shape.back() <= 4) {
        window.channels = shape.back();
        shape.pop_back();
    }
    window.folded = shape.size() < 2;
    window.elements = window.folded ? measurement.elements : shape.end()[-2] * shape.back() * window.channels;
    window.columns = window.folded ? likely_width(window.elements / window.channels) : shape.back();
    window.first = measurement.worst_index / window.elements * window.elements;
    return window;
}

/// Infinite for a NaN, so that it wins its pixel.
double shown_value(const Field& field, const std::byte* values) {
    double value = value_of(field.type, values);
    for (std::size_t i = 1; i < field.values(); ++i) {
        value = std::hypot(value, value_of(field.type, values + i * info(field.type).size));
    }
    return std::isfinite(value) ? value : infinity;
}

template <class Scale>
std::vector<std::uint8_t> shades(const std::vector<double>& values, const Scale& scale) {
    std::vector<std::uint8_t> pixels;
    pixels.reserve(values.size());
    for (const double value : values) {
        const double level = std::isfinite(value) ? scale(value) : 0;
        const double shade = level > 0 ? std::round(std::min(level, 1.0) * Picture::brightest) : 0;
        pixels.push_back(static_cast<std::uint8_t>(value == infinity ? Picture::brightest + 1 : shade));
    }
    return pixels;
}

void shade_values(Picture& picture, const std::vector<double>& reference, const std::vector<double>& port) {
    std::vector<double> sorted = reference;
    std::erase_if(sorted, [](double value) { return std::fabs(value) >= least_marker; });
    if (sorted.empty()) sorted.push_back(0);
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::nth_element(sorted.begin(), middle, sorted.end());
    picture.black = *std::min_element(sorted.begin(), sorted.end());
    picture.white = *std::max_element(sorted.begin(), sorted.end());
    // On a linear scale, a spectrum is one white dot.
    const double typical = *middle - picture.black;
    const double range = picture.white - picture.black;
    picture.logarithmic = typical > 0 && range > 30 * typical;
    const auto scale = [&](double value) {
        const double above = std::max(0.0, value - picture.black);
        if (range == 0) return value == picture.black ? 0.5 : std::ceil(above);
        return picture.logarithmic ? std::log1p(above / typical * 4) / std::log1p(range / typical * 4) : above / range;
    };
    picture.reference = shades(reference, scale);
    picture.port = shades(port, scale);
}

void shade_errors(Picture& picture, const std::vector<double>& errors) {
    for (const double error : errors) {
        if (std::isfinite(error)) picture.hottest = std::max(picture.hottest, error);
    }
    picture.error = shades(errors, [&](double error) {
        return error > 0 ? 1 + std::log10(error / picture.hottest) / Picture::error_decades : 0;
    });
}

}  // namespace

std::optional<Picture> draw(FramePair frames, const Measurement& measurement, const std::optional<Shape>& shape,
                            Progress* progress) {
    if (measurement.elements < 16 || measurement.values == 0) return std::nullopt;
    frames.reference = row_major(std::move(frames.reference));
    frames.port = row_major(std::move(frames.port));
    make_alike(frames);
    const Layout& layout = frames.reference->layout();
    const Field& field = layout.fields[measurement.worst_field];
    const Window window = choose_window(measurement, shape);

    Picture picture;
    picture.folded = window.folded;
    picture.magnitudes = field.values() > 1;
    picture.columns = window.columns;
    picture.rows = divide_up(window.elements / window.channels, window.columns);
    const std::uint64_t step = divide_up(std::max(picture.columns, picture.rows), longest_side);
    picture.width = divide_up(picture.columns, step);
    picture.height = divide_up(picture.rows, step);
    const auto pixel_of = [&](std::uint64_t element) {
        const std::uint64_t cell = element / window.channels;
        return cell / window.columns / step * picture.width + cell % window.columns / step;
    };
    const std::size_t mark = pixel_of(measurement.worst_index - window.first);
    const std::size_t mark_row = mark / picture.width;
    picture.mark_x = (static_cast<double>(mark % picture.width) + 0.5) / static_cast<double>(picture.width);
    picture.mark_y = (static_cast<double>(mark_row) + 0.5) / static_cast<double>(picture.height);

    std::vector<double> reference(picture.width * picture.height, unseen);
    std::vector<double> port = reference;
    std::vector<double> error = reference;
    std::vector<std::byte> reference_scratch;
    std::vector<std::byte> port_scratch;
    std::vector<double> errors;
    for (std::uint64_t done = 0; done < window.elements; done += piece_length(layout)) {
        const std::size_t count = std::min<std::uint64_t>(piece_length(layout), window.elements - done);
        const std::byte* a =
            gather(layout, field, frames.reference->read(window.first + done, count), count, reference_scratch);
        const std::byte* b = gather(layout, field, frames.port->read(window.first + done, count), count, port_scratch);
        if (progress != nullptr) progress->show(done, window.elements);
        errors.resize(count * field.values());
        list_errors({field.type, a, b, a, errors.size()}, errors.data());
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t pixel = pixel_of(done + i);
            const double* own_errors = &errors[i * field.values()];
            reference[pixel] = std::max(reference[pixel], shown_value(field, a + i * field.size()));
            port[pixel] = std::max(port[pixel], shown_value(field, b + i * field.size()));
            error[pixel] = std::max(error[pixel], *std::max_element(own_errors, own_errors + field.values()));
        }
    }
    shade_values(picture, reference, port);
    picture.hottest = measurement.peak * info(field.type).default_tolerance;
    shade_errors(picture, error);
    return picture;
}

}  // namespace cu2cl::verify
