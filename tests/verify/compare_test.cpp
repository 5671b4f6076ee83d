// The rules of the comparison, through the public API where it reaches them.
#include <cu2cl/vector_types.h>
#include <gtest/gtest-spi.h>
#include <cu2cl/compare.hpp>

#include <cfloat>
#include <cmath>
#include <random>

#include "compare/measure.hpp"
#include "support.hpp"

namespace cu2cl::verify::test {
namespace {

using Floats = std::vector<float>;
using Coordinates = std::vector<std::int64_t>;

const Tolerance lavish{.absolute = 1e300, .relative = 1e300, .ulp = UINT64_MAX, .peak = 1e300};

template <class T>
FramePointer frame_of(const std::vector<T>& values, const Layout& layout) {
    return stored_frame({layout, {values.size() * sizeof(T) / layout.size}}, Storage(std::as_bytes(std::span(values))));
}

TEST(Compare, GivesCountsPlacesAndErrors) {
    const Comparison result = compare(Floats{1, 2, -10, 4}, Floats{1, 5, -10, 0});
    EXPECT_EQ(result.elements, 4);
    EXPECT_EQ(result.differing, 2);
    EXPECT_EQ(result.first->coordinates, Coordinates{1});
    EXPECT_EQ(result.worst->coordinates, Coordinates{3});
    EXPECT_EQ(result.max_error, 4);
    EXPECT_DOUBLE_EQ(result.rms_error, 2.5);
    EXPECT_EQ(result.peak, 10);
    EXPECT_NEAR(result.psnr, 12.0412, 1e-4);
}

TEST(Compare, ExplainsItselfInAnAssertion) {
    EXPECT_TRUE(compare(Floats{1, 2}, Floats{1, 2}));
    EXPECT_NONFATAL_FAILURE(EXPECT_TRUE(compare(Floats{1, 2}, Floats{1, 2.5})), "[1]: reference 2, port 2.5");
    EXPECT_NONFATAL_FAILURE(EXPECT_TRUE(compare(Floats{1, 2}, Floats{1})), "the shapes differ: (2) against (1)");
    EXPECT_TRUE(compare(Floats{}, Floats{}));
}

TEST(Compare, EachBoundHoldsUpToItsEdge) {
    const Floats reference{8, 1024};
    const Floats port{8.5, 1024};
    EXPECT_TRUE(compare(reference, port, {.absolute = 0.5}));
    EXPECT_FALSE(compare(reference, port, {.absolute = 0.4999}));
    EXPECT_TRUE(compare(reference, port, {.relative = 0.0625}));
    EXPECT_FALSE(compare(reference, port, {.relative = 0.0624}));
    EXPECT_TRUE(compare(reference, port, {.ulp = 1 << 19}));
    EXPECT_FALSE(compare(reference, port, {.ulp = (1 << 19) - 1}));
    EXPECT_TRUE(compare(reference, port, {.peak = 0x1p-11}));
    EXPECT_FALSE(compare(reference, port, {.peak = 0x1.fp-12}));
}

TEST(Compare, AValueNeedsToMeetOnlyOneBound) {
    const Floats reference{0, 1000};
    const Floats port{0.001F, 1001};
    EXPECT_EQ(compare(reference, port, {.absolute = 0.01}).differing, 1);
    EXPECT_EQ(compare(reference, port, {.relative = 0.01}).worst->coordinates, Coordinates{0});
    EXPECT_TRUE(compare(reference, port, {.absolute = 0.01, .relative = 0.01}));
    EXPECT_THAT(error_of([&] { compare(reference, port, {.absolute = -1}); }), HasSubstr("not negative"));
    EXPECT_THAT(error_of([&] { compare(reference, port, {.peak = NAN}); }), HasSubstr("finite"));
}

TEST(Compare, TheDefaultFollowsTheType) {
    EXPECT_TRUE(compare(Floats{0, 100}, Floats{0.9e-3F, 100}));
    EXPECT_FALSE(compare(Floats{0, 100}, Floats{1.1e-3F, 100}));
    EXPECT_TRUE(compare(std::vector{0.0, 100.0}, std::vector{0.9e-10, 100.0}));
    EXPECT_FALSE(compare(std::vector{0.0, 100.0}, std::vector{1.1e-10, 100.0}));
    EXPECT_FALSE(compare(std::vector{INT64_MAX}, std::vector{INT64_MAX - 1}));
    EXPECT_EQ(compare(std::vector{INT32_MIN}, std::vector{INT32_MAX}).max_error, UINT32_MAX);
}

TEST(Compare, BytesAtTheirExtremes) {
    const Comparison all = compare(std::vector<std::uint8_t>(200'000, 255), std::vector<std::uint8_t>(200'000, 0));
    EXPECT_EQ(all.differing, 200'000);
    EXPECT_DOUBLE_EQ(all.rms_error, 255);
    const Comparison some =
        compare(std::vector<std::int8_t>{-128, 1, 5}, std::vector<std::int8_t>{127, -1, 2}, {.absolute = 2.9});
    EXPECT_EQ(some.differing, 2);
    EXPECT_EQ(difference_text(*some.worst), "[0]: reference -128, port 127");
}

TEST(Compare, NanInfinityAndZero) {
    EXPECT_TRUE(compare(Floats{NAN, INFINITY, -INFINITY, 0.0F}, Floats{-NAN, INFINITY, -INFINITY, -0.0F}, {.ulp = 0}));
    for (const auto& [a, b] : {std::pair{NAN, 1.0F}, {NAN, INFINITY}, {INFINITY, -INFINITY}, {INFINITY, FLT_MAX}}) {
        EXPECT_EQ(compare(Floats{a, b, 1}, Floats{b, a, 1}, lavish).non_finite, 2) << a << ' ' << b;
        EXPECT_EQ(compare(Floats{a, b, 1}, Floats{b, a, 1}, lavish).differing, 2) << a << ' ' << b;
    }
    const Comparison result = compare(Floats{1, 1, 1}, Floats{4, NAN, 1});
    EXPECT_EQ(result.worst->port, "nan");
    EXPECT_EQ(result.max_error, 3);
    EXPECT_TRUE(compare(Floats{-FLT_TRUE_MIN}, Floats{FLT_TRUE_MIN}, {.ulp = 2}));
    EXPECT_FALSE(compare(Floats{-FLT_TRUE_MIN}, Floats{FLT_TRUE_MIN}, {.ulp = 1}));
}

TEST(Compare, HalfHasItsOwnSteps) {
    const auto halves = [](std::uint16_t a, std::uint16_t b, const Tolerance& tolerance) {
        const std::vector reference{a};
        const std::vector port{b};
        return measure({frame_of(reference, Layout::of(Scalar::f16)), frame_of(port, Layout::of(Scalar::f16))},
                       {tolerance});
    };
    EXPECT_EQ(halves(0x3c00, 0x3c01, {}).max_error, 0x1p-10);
    EXPECT_EQ(halves(0x8001, 0x0001, {}).max_error, 0x1p-23);
    EXPECT_TRUE(halves(0x3c00, 0x3c02, {.ulp = 2}).same());
    EXPECT_FALSE(halves(0x3c00, 0x3c03, {.ulp = 2}).same());
    EXPECT_FALSE(halves(0x7bff, 0x7c00, lavish).same());
}

TEST(Compare, MarkersAndInfinitiesAreNoPeak) {
    EXPECT_EQ(compare(Floats{FLT_MAX, INFINITY, 1}, Floats{FLT_MAX, INFINITY, 2}).differing, 1);
    EXPECT_TRUE(compare(Floats{1e35F}, Floats{1.000001e35F}));
}

TEST(Compare, AComplexNumberIsOneElement) {
    const std::vector<float2> reference{{100, 0}, {1, 1}};
    const std::vector<float2> port{{100, 0.01F}, {2, 3}};
    const Comparison result = compare(reference, port, {.relative = 1e-3});
    EXPECT_EQ(result.differing, 1);
    EXPECT_EQ(difference_text(*result.worst), "[1].im: reference 1, port 3");
    const std::vector<std::complex<double>> infinite{{INFINITY, 1}};
    EXPECT_FALSE(compare(infinite, std::vector<std::complex<double>>{{INFINITY, 2}}, {.relative = 1e-3}));
}

TEST(Compare, TypesMayDiffer) {
    const std::vector reference{0.1, 3.0};
    const Floats port{0.1F, 3};
    const auto mixed = [&](const Tolerance& tolerance) {
        return measure({frame_of(reference, Layout::of(Scalar::f64)), frame_of(port, Layout::of(Scalar::f32))},
                       {tolerance});
    };
    EXPECT_TRUE(mixed({}).same());
    EXPECT_TRUE(mixed({.ulp = 1}).same());
    EXPECT_FALSE(mixed({.absolute = 0}).same());
    EXPECT_THAT(
        error_of([&] {
            measure({frame_of(reference, Layout::of(Scalar::f64)), frame_of(reference, Layout::of(Scalar::i64))}, {});
        }),
        HasSubstr("cannot be compared exactly"));
}

TEST(Compare, StaleMemoryAndBoundsForFloatsHideNothingInALaunch) {
    const auto launch = [](const auto& before, const auto& reference, const auto& port, Scalar type,
                           const Tolerance& tolerance) {
        const Layout layout = Layout::of(type);
        return measure({frame_of(reference, layout), frame_of(port, layout), frame_of(before, layout)}, {tolerance})
            .same();
    };
    EXPECT_FALSE(launch(Floats{0, 1e20F}, Floats{1, 1e20F}, Floats{2, 1e20F}, Scalar::f32, {}));
    // The same frame again: the reference writes what is there already.
    EXPECT_TRUE(launch(Floats{0, 100}, Floats{0, 100}, Floats{1e-5F, 100.00001F}, Scalar::f32, {}));
    EXPECT_FALSE(
        launch(std::vector{0}, std::vector{30000}, std::vector{30001}, Scalar::i32, {.relative = 0.1, .ulp = 4}));
    EXPECT_TRUE(launch(std::vector{0}, std::vector{30000}, std::vector{30001}, Scalar::i32, {.absolute = 1}));
}

TEST(Compare, IntegersHiddenInFloatsMustBeEqualInALaunch) {
    const Layout layout{"float4", 16, {{.type = Scalar::f32, .components = {"x", "y", "z", "w"}}}};
    const auto points = [](float z, int index) {
        return Floats{100, 2, z, std::bit_cast<float>(index), 1, 2, 0, std::bit_cast<float>(-1)};
    };
    const Floats before(8);
    const Floats reference = points(1e-6F, 7);
    const auto launch = [&](const Floats& port) {
        return measure({frame_of(reference, layout), frame_of(port, layout), frame_of(before, layout)}, {});
    };
    EXPECT_TRUE(launch(points(2e-6F, 7)).same());
    EXPECT_THAT(launch(points(1e-6F, 8)).describe(), HasSubstr("[0].w: reference 7, port 8"));
}

TEST(Compare, CountsUlpDistances) {
    const Floats reference(6, 1);
    const Floats port{1, 1 + FLT_EPSILON, 1 + 3 * FLT_EPSILON, 1 + 4 * FLT_EPSILON, 2, NAN};
    const Layout layout = Layout::of(Scalar::f32);
    UlpHistogram expected{1, 1, 0, 2};
    expected.end()[-2] = expected.back() = 1;
    EXPECT_EQ(measure({frame_of(reference, layout), frame_of(port, layout)}, {{}, true}).ulps, expected);
}

// The peak keeps rising, so that values which fail at first pass in the end, or some of them do.
TEST(Compare, OnePassAgreesWithKnowingThePeakBeforehand) {
    const Layout pair{"pair", 8, {{.name = "a", .type = Scalar::f32}, {.name = "b", .offset = 4, .type = Scalar::f32}}};
    for (const unsigned seed : {1, 2, 3}) {
        std::mt19937 random(seed);
        std::uniform_real_distribution<float> uniform(-1, 1);
        Floats reference(200'000);
        Floats port(reference.size());
        for (std::size_t i = 0; i < port.size(); ++i) {
            reference[i] = uniform(random) * static_cast<float>(i) / 1000;
            port[i] = reference[i] + (random() % 500 == 0 ? uniform(random) : 0);
        }
        reference.end()[-2] = port.end()[-2] = reference.back() = port.back() = 256;
        for (const Layout& layout : {Layout::of(Scalar::f32), Layout::complex_of(Scalar::f32), pair}) {
            for (const float bound : {0x1p-20F, 0.5F, 2.0F}) {
                Coordinates failing;
                for (std::size_t i = 0; i < port.size(); ++i) {
                    if (std::fabs(reference[i] - port[i]) > bound)
                        failing.push_back(static_cast<std::int64_t>(i * 4 / layout.size));
                }
                failing.erase(std::unique(failing.begin(), failing.end()), failing.end());
                const Measurement result =
                    measure({frame_of(reference, layout), frame_of(port, layout)}, {{.peak = bound / 256}});
                EXPECT_EQ(result.differing, failing.size()) << layout.name << ' ' << bound;
                EXPECT_EQ(result.first ? result.first->coordinates[0] : -1, failing.empty() ? -1 : failing[0]);
            }
        }
    }
}

}  // namespace
}  // namespace cu2cl::verify::test
