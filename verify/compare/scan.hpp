// The loops over values, and in them the one rule for whether a value passes. Arrays need not be aligned, and hold
// fewer than 2^31 values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "frames/layout.hpp"

namespace cu2cl::verify {

struct Values {
    Scalar type;
    const std::byte* reference;
    const std::byte* port;
    /// What a relative bound is a fraction of; as a rule, `reference`.
    const std::byte* scale;
    std::size_t count;
};

struct Limits {
    double absolute = 0;
    double relative = 0;
    /// Only for floating-point values.
    std::uint64_t ulp = 0;
};

struct Scan {
    std::uint32_t failed = 0;
    std::uint32_t non_finite = 0;
    /// Values that are off by more than 1% of themselves.
    std::uint32_t coarse = 0;
    /// Of the finite errors.
    double max_error = 0;
    double squared_error = 0;
    /// Of the values that failed; infinite for a non-finite one.
    double least_failure = 0;
    double greatest_failure = 0;
};

/// Bin 0 counts equal values, and bin b distances of up to 2^(b-1) ULP. The last two count greater distances, and
/// NaNs and infinities without a match.
using UlpHistogram = std::array<std::uint64_t, 24>;

/// Programs mark "nothing here" with values such as FLT_MAX. As a peak, one would excuse every error.
inline constexpr double least_marker = 1e30;

struct Survey {
    /// The greatest magnitude below `least_marker`.
    double peak = 0;
    std::uint32_t nans = 0;
};

/// Of the reference. If `before` is given, only values that either side changed count towards the peak.
Survey survey(const Values& values, const std::byte* before);

Scan scan(const Values& values, const Limits& limits);
/// `found` is the scan of the same values.
void mark_failures(const Values& values, const Limits& limits, const Scan& found, std::uint8_t* failed);
void list_errors(const Values& values, double* errors);
/// A distance is counted in steps of 2^`shift` ULP.
void count_ulps(const Values& values, int shift, UlpHistogram& histogram);
/// Gives both values of each pair the one of greater magnitude.
void spread_pairs(Scalar type, const std::byte* values, std::size_t count, std::byte* spread);

/// `bound` as the loops see it for `type`.
double rounded_bound(Scalar type, double bound);

}  // namespace cu2cl::verify
