// What the bytes of an element mean, and how elements form a frame.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cl::verify {

static_assert(std::endian::native == std::endian::little, "the readers and captures assume a little-endian host");

enum class Scalar { boolean, i8, i16, i32, i64, u8, u16, u32, u64, f16, f32, f64, pointer };

struct ScalarInfo {
    Scalar scalar;
    /// As manifests spell it.
    std::string_view name;
    /// As NumPy spells it.
    std::string_view numpy_name;
    char numpy_kind;
    std::size_t size;
    /// Stored bits of the significand; 0 for an integer.
    int fraction_bits;
    /// The default tolerance, as a fraction of the frame's peak.
    double default_tolerance;
};

const ScalarInfo& info(Scalar scalar);
std::optional<Scalar> scalar_named(std::string_view name);
inline bool is_floating(Scalar scalar) { return info(scalar).fraction_bits != 0; }

/// An IEEE 754 binary16 value.
struct Half {
    std::uint16_t bits;

    explicit operator float() const {
        const std::uint32_t magnitude = bits & 0x7fffU;
        const std::uint32_t shifted = magnitude << 13;
        const float subnormal = static_cast<float>(static_cast<std::int32_t>(magnitude)) * 0x1p-24F;
        const std::uint32_t normal = shifted + ((magnitude >= 0x7c00U ? 224U : 112U) << 23);
        const std::uint32_t widened = magnitude < 0x400U ? std::bit_cast<std::uint32_t>(subnormal) : normal;
        return std::bit_cast<float>(widened | (bits & 0x8000U) << 16);
    }
    explicit operator double() const { return static_cast<float>(*this); }
};

/// Calls `action` with a zero of the C++ type that holds `scalar`.
template <class Action>
auto with_type(Scalar scalar, const Action& action) {
    switch (scalar) {
    case Scalar::i8: return action(std::int8_t{});
    case Scalar::i16: return action(std::int16_t{});
    case Scalar::i32: return action(std::int32_t{});
    case Scalar::i64: return action(std::int64_t{});
    case Scalar::boolean:
    case Scalar::u8: return action(std::uint8_t{});
    case Scalar::u16: return action(std::uint16_t{});
    case Scalar::u32: return action(std::uint32_t{});
    case Scalar::pointer:
    case Scalar::u64: return action(std::uint64_t{});
    case Scalar::f16: return action(Half{});
    case Scalar::f32: return action(float{});
    case Scalar::f64: break;
    }
    return action(double{});
}

/// Value `index` of an array that need not be aligned.
template <class T>
T load(const std::byte* values, std::size_t index = 0) {
    T value;
    std::memcpy(&value, values + index * sizeof(T), sizeof(T));
    return value;
}

double value_of(Scalar type, const std::byte* value);
/// The shortest text that reads back as the same value.
std::string text_of(Scalar type, const std::byte* value);

/// Consecutive values of one type inside an element. They share one peak.
struct Field {
    /// Empty if the field is the whole element.
    std::string name{};
    std::size_t offset = 0;
    Scalar type = Scalar::u8;
    /// The length of an array.
    std::size_t count = 1;
    /// The parts of a vector or complex number; empty for a scalar.
    std::vector<std::string> components{};
    /// For a pointer, the name of the type that it points to, if that is known.
    std::string points_to{};

    std::size_t width() const { return components.empty() ? 1 : components.size(); }
    std::size_t values() const { return count * width(); }
    std::size_t size() const { return values() * info(type).size; }
    /// Such as "taps[2].x".
    std::string value_name(std::size_t index) const;
    bool operator==(const Field&) const = default;
};

/// Bytes in no field are padding, and are never compared. The fields of a union overlap.
struct Layout {
    std::string name;
    std::size_t size = 1;
    std::vector<Field> fields;

    static Layout of(Scalar type);
    static Layout complex_of(Scalar type);
    /// Whether the elements are just an array of one scalar type.
    bool is_plain() const { return fields.size() == 1 && fields.front().size() == size; }
    bool operator==(const Layout&) const = default;
};

/// Bounds on what a file may declare.
inline constexpr std::size_t largest_element = 64 << 20;
inline constexpr std::size_t most_fields = 1 << 16;
inline constexpr int deepest_nesting = 32;

/// A NumPy type such as "<f4", "float32" or "complex64".
struct NumpyType {
    Layout layout;
    bool big_endian = false;
};
std::optional<NumpyType> numpy_type(std::string_view text);

/// Extents, slowest first.
using Shape = std::vector<std::uint64_t>;

/// Throws if the frame would not fit in any file.
std::uint64_t element_count(const Shape& shape);
std::string shape_text(const Shape& shape);
/// Without extents of 1.
Shape squeezed(Shape shape);
/// Reads "480,640" or "480x640".
Shape parse_shape(std::string_view text);

}  // namespace cu2cl::verify
