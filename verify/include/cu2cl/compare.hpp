// Compares frames by the rules of `cu2cl compare` (docs/comparing.md). Link cu2cl::verify.
//
//     EXPECT_TRUE(cu2cl::compare(expected, actual));  // A failure prints the count, the worst element and both values.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace cu2cl {

/// A value passes if it meets any bound that is given. With none, integers must be equal, and floating-point values
/// get the `peak` bound that suits their type.
struct Tolerance {
    std::optional<double> absolute{};
    /// A fraction of the reference value.
    std::optional<double> relative{};
    /// A count of representable values.
    std::optional<std::uint64_t> ulp{};
    /// A fraction of the reference frame's largest magnitude.
    std::optional<double> peak{};
};

/// One value in which two frames differ.
struct Difference {
    /// Slowest first, as in NumPy.
    std::vector<std::int64_t> coordinates;
    /// Such as "im" or "position.x"; empty for a scalar element.
    std::string field;
    /// Both values, with every digit that tells them from their neighbours.
    std::string reference;
    std::string port;
    /// Infinite if a NaN or an infinity has no match.
    double error = 0;
};

struct Comparison {
    /// Why the frames cannot be equal, such as unlike shapes; if set, no element was compared.
    std::string mismatch;
    std::uint64_t elements = 0;
    /// Elements outside the tolerance.
    std::uint64_t differing = 0;
    /// Values that are NaN or infinite on one side and something else on the other. The errors below leave them out.
    std::uint64_t non_finite = 0;
    double max_error = 0;
    double rms_error = 0;
    double peak = 0;
    /// In decibels; infinite for equal frames.
    double psnr = std::numeric_limits<double>::infinity();
    /// The first value outside the tolerance.
    std::optional<Difference> first;
    /// The greatest error outside the tolerance or, if all pass, the greatest of all.
    std::optional<Difference> worst;

    bool same() const { return mismatch.empty() && differing == 0; }
    explicit operator bool() const { return same(); }
    std::string describe() const;

    /// Converts to GoogleTest's AssertionResult, without a dependency on it.
    template <class Assertion, class = decltype(std::declval<Assertion>().failure_message())>
    operator Assertion() const {
        return Assertion(same()) << describe();
    }
};

std::ostream& operator<<(std::ostream& stream, const Comparison& comparison);

namespace detail {

/// An element's type, in NumPy's terms: kind 'i', 'u', 'f' or 'c', and its size in bytes.
struct ElementType {
    char kind;
    std::size_t size;
};

template <class T, class = void>
inline constexpr bool is_float_pair = std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;
template <class T>
inline constexpr bool is_float_pair<T, std::void_t<decltype(T::x), decltype(T::y)>> =
    std::is_floating_point_v<decltype(T::x)> && std::is_same_v<decltype(T::x), decltype(T::y)> &&
    sizeof(T) == 2 * sizeof(T::x);

template <class T>
constexpr ElementType element_type() {
    static_assert((std::is_arithmetic_v<T> && sizeof(T) <= 8) || is_float_pair<T>,
                  "cu2cl::compare takes integers, float, double, std::complex, float2 and double2");
    if constexpr (is_float_pair<T>) return {'c', sizeof(T)};
    if constexpr (std::is_floating_point_v<T>) return {'f', sizeof(T)};
    return {std::is_signed_v<T> ? 'i' : 'u', sizeof(T)};
}

Comparison compare(ElementType type, const void* reference, std::size_t reference_count, const void* port,
                   std::size_t port_count, const Tolerance& tolerance);

}  // namespace detail

/// Every overload throws std::runtime_error for a negative or non-finite tolerance.
template <class T>
Comparison compare(const T* reference, const T* port, std::size_t count, const Tolerance& tolerance = {}) {
    return detail::compare(detail::element_type<T>(), reference, count, port, count, tolerance);
}

/// For contiguous containers of one element type.
template <class Reference, class Port>
Comparison compare(const Reference& reference, const Port& port, const Tolerance& tolerance = {}) {
    using Element = std::decay_t<decltype(*std::data(reference))>;
    static_assert(std::is_same_v<Element, std::decay_t<decltype(*std::data(port))>>, "the element types differ");
    return detail::compare(detail::element_type<Element>(), std::data(reference), std::size(reference), std::data(port),
                           std::size(port), tolerance);
}

/// Streams two .npy, PGM, PPM, PFM or PNG files. Throws std::runtime_error if one cannot be read.
Comparison compare_files(const std::string& reference, const std::string& port, const Tolerance& tolerance = {});

}  // namespace cu2cl
