#include "frames/layout.hpp"

#include <array>
#include <type_traits>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace cu2cl::verify {
namespace {

// In the order of the enumeration.
constexpr std::array<ScalarInfo, 13> scalars{{
    {Scalar::boolean, "bool", "bool", 'b', 1, 0, 0},
    {Scalar::i8, "i8", "int8", 'i', 1, 0, 0},
    {Scalar::i16, "i16", "int16", 'i', 2, 0, 0},
    {Scalar::i32, "i32", "int32", 'i', 4, 0, 0},
    {Scalar::i64, "i64", "int64", 'i', 8, 0, 0},
    {Scalar::u8, "u8", "uint8", 'u', 1, 0, 0},
    {Scalar::u16, "u16", "uint16", 'u', 2, 0, 0},
    {Scalar::u32, "u32", "uint32", 'u', 4, 0, 0},
    {Scalar::u64, "u64", "uint64", 'u', 8, 0, 0},
    {Scalar::f16, "f16", "float16", 'f', 2, 10, 2e-3},
    {Scalar::f32, "f32", "float32", 'f', 4, 23, 1e-5},
    {Scalar::f64, "f64", "float64", 'f', 8, 52, 1e-12},
    {Scalar::pointer, "ptr", "pointer", 'u', 8, 0, 0},
}};

}  // namespace

const ScalarInfo& info(Scalar scalar) { return scalars[static_cast<std::size_t>(scalar)]; }

std::optional<Scalar> scalar_named(std::string_view name) {
    for (const ScalarInfo& row : scalars) {
        if (row.name == name) return row.scalar;
    }
    return std::nullopt;
}

double value_of(Scalar type, const std::byte* value) {
    return with_type(type, [&]<class T>(T) { return static_cast<double>(load<T>(value)); });
}

std::string text_of(Scalar type, const std::byte* value) {
    if (type == Scalar::pointer) return formatted("{:#x}", load<std::uint64_t>(value));
    const std::string text = with_type(type, [&]<class T>(T) {
        if constexpr (std::is_same_v<T, Half>) {
            return formatted("{:.5g}", static_cast<float>(load<T>(value)));
        } else {
            return formatted("{}", +load<T>(value));
        }
    });
    return text == "-nan" ? "nan" : text;
}

std::string Field::value_name(std::size_t index) const {
    std::string text = name;
    if (count > 1) text += formatted("[{}]", index / width());
    if (!components.empty()) text += (text.empty() ? "" : ".") + components[index % width()];
    return text;
}

Layout Layout::of(Scalar type) { return {std::string(info(type).numpy_name), info(type).size, {{.type = type}}}; }

Layout Layout::complex_of(Scalar type) {
    const std::size_t size = 2 * info(type).size;
    return {formatted("complex{}", 8 * size), size, {{.type = type, .components = {"re", "im"}}}};
}

std::optional<NumpyType> numpy_type(std::string_view text) {
    const bool big_endian = text.starts_with('>');
    if (text.find_first_of("<>|=") == 0) text.remove_prefix(1);
    for (const ScalarInfo& row : scalars) {
        if (row.scalar == Scalar::pointer) continue;
        if (text == row.numpy_name || text == formatted("{}{}", row.numpy_kind, row.size)) {
            return NumpyType{Layout::of(row.scalar), big_endian};
        }
        if (row.numpy_kind != 'f') continue;
        const Layout pair = Layout::complex_of(row.scalar);
        if (text == pair.name || text == formatted("c{}", pair.size)) return NumpyType{pair, big_endian};
    }
    return std::nullopt;
}

std::uint64_t element_count(const Shape& shape) {
    constexpr std::uint64_t limit = std::uint64_t{1} << 50;
    std::uint64_t count = 1;
    for (const std::uint64_t extent : shape) {
        if (extent != 0 && count > limit / extent) fail("the shape {} is too large", shape_text(shape));
        count *= extent;
    }
    return count;
}

std::string shape_text(const Shape& shape) {
    std::string text;
    for (const std::uint64_t extent : shape) text += formatted("{}{}", text.empty() ? "" : ", ", extent);
    return "(" + text + ")";
}

Shape squeezed(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

Shape parse_shape(std::string_view text) {
    Shape shape;
    for (const std::string& piece : split_list(text, ",xX()")) {
        const std::optional<std::uint64_t> extent = parse_count(piece);
        if (!extent) fail("'{}' is not a shape; write rows first, as in 480,640", text);
        shape.push_back(*extent);
    }
    return shape;
}

}  // namespace cu2cl::verify
