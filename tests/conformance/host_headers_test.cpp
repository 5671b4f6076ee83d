// The host maths of <cu2cl/port.hpp> against the C library, over its whole range. core/host_functions compares some
// values with nvcc's.
#include <cu2cl/port.hpp>

#include <gtest/gtest.h>

extern "C" float2 half_turn_in_c(float2 z);

namespace {

TEST(HostMath, InversesUndoTheCLibrarysFunctions) {
    for (int exponent = -1000; exponent < 0; exponent += 9) {
        const double x = ldexp(1.3, exponent);
        EXPECT_DOUBLE_EQ(erfinv(erf(-x)), -x);
    }
    for (int step = 1; step <= 260; ++step) {
        const double x = 0.4 + step / 10.0;
        EXPECT_DOUBLE_EQ(erfcinv(erfc(x)), x);
        EXPECT_DOUBLE_EQ(normcdfinv(normcdf(-x)), -x);
        EXPECT_DOUBLE_EQ(erfcx(x), static_cast<double>(expl(static_cast<long double>(x) * x) * erfcl(x)));
    }
}

TEST(HostMath, HalfTurnsAreExact) {
    for (const double whole : {0.0, 1.0, 2.0, 1e15 + 1}) {
        const double sign = fmod(whole, 2) == 0 ? 1 : -1;
        EXPECT_EQ(sinpi(whole), 0);
        EXPECT_EQ(cospi(whole), sign);
        EXPECT_EQ(sinpi(whole + 0.5), sign);
        EXPECT_EQ(cospi(whole + 0.5), 0);
    }
}

TEST(HostHeaders, PassVectorsBetweenCAndCpp) {
    const float2 turned = half_turn_in_c(make_float2(3, -4));
    EXPECT_EQ(turned.x, -3);
    EXPECT_EQ(turned.y, 4);
}

}  // namespace
