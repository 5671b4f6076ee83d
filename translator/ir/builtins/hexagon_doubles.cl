//@ cu2cl_upper_bits +doubles
// Hexagon has no fma for doubles, and the library's functions are built on one in software. These use exact products of
// short factors instead.
CU2CL_INLINE double cu2cl_upper_bits(double x, int count) { return as_double(as_ulong(x) & ~0UL << (53 - count)); }

//@ cu2cl_reaches +doubles
// Whether |x| >= limit, or is NaN, for a limit of at most 21 bits.
CU2CL_INLINE bool cu2cl_reaches(double x, double limit) { return as_uint2(x).y << 1 >= as_uint2(limit).y << 1; }

//@ cu2cl_is_positive_normal +doubles
CU2CL_INLINE bool cu2cl_is_positive_normal(double x) { return as_uint2(x).y - 0x00100000 < 0x7fe00000; }

//@ cu2cl_hexagon_exp_of_sum +doubles
// exp(x + tail), where |x| < 700 and |tail| < 2^-12.
CU2CL_INLINE double cu2cl_hexagon_exp_of_sum(double x, double tail) {
    double shifted = x * M_LOG2E + 0x1.8p46, exponent = shifted - 0x1.8p46;
    uint steps = as_uint2(shifted).x;
    tail += cu2cl_power_tails[steps & 63];
    double r = (x - exponent * 0x1.62e42f8p-1) + (tail - exponent * 0x1.be8e7bcd5e4f2p-27), s = r * r;
    double curve = (0.008333339226688635 * r + 0.04166670792015804) * s + (0.16666666666664479 * r + 0.49999999999984684);
    uint leading = as_uint(cu2cl_powers[steps & 63][0]);
    double power = as_double(upsample((leading >> 3) + ((steps >> 6) + 1023 - 127 << 20), leading << 29));
    return power + power * (r + curve * s);
}

//@ cu2cl_hexagon_log_as_sum +doubles
// For a positive, normal x: two terms whose sum is within 2^-65 of log(x).
CU2CL_INLINE double2 cu2cl_hexagon_log_as_sum(double x) {
    uint offset = as_uint2(x).y - 0x3fe6a000, i = offset >> 14 & 63;
    double near_one = as_double(upsample(as_uint2(x).y - (offset & 0xfff00000), as_uint2(x).x));
    double exponent = (as_int(offset) >> 20) + (double)cu2cl_logarithms[i][0], reciprocal = cu2cl_reciprocals[i];
    // All three steps are exact.
    double upper = cu2cl_upper_bits(near_one, 21), r = (upper * reciprocal - 1) + (near_one - upper) * reciprocal;
    double s = r * r, high = (0.11113296675904528 * r - 0.12502404115980253) * r + 0.14285714135604902;
    double low = (-0.16666666501546817 * r + 0.20000000000002577) * s + (-0.25000000000002837 * r + 0.3333333333333333);
    double curve = (high * (s * s) + low) * r - 0.5;
    double whole = exponent * 0x1.62e42f8p-1, sum = whole + r;
    double tail = (exponent * 0x1.be8e7bcd5e4f2p-27 + cu2cl_logarithm_tails[i]) + (whole - sum + r);
    return (double2)(sum, tail + curve * s);
}

//@ cu2cl_hexagon_exp_double +doubles
double cu2cl_hexagon_exp_double(double x) {
    if (CU2CL_RARELY(cu2cl_reaches(x, 700))) return x < -746 ? 0 : exp(x);
    return cu2cl_hexagon_exp_of_sum(x, -0.0);
}

//@ cu2cl_hexagon_log_double +doubles
double cu2cl_hexagon_log_double(double x) {
    if (CU2CL_RARELY(!cu2cl_is_positive_normal(x))) return x == 0 ? -INFINITY : log(x);
    double2 terms = cu2cl_hexagon_log_as_sum(x);
    return terms.x + terms.y;
}

//@ cu2cl_hexagon_pow_double +doubles
double cu2cl_hexagon_pow_double(double x, double y) {
    if (CU2CL_RARELY(!cu2cl_is_positive_normal(fabs(x)) || cu2cl_reaches(y, 1024)))
        return as_ulong(x) == 0 && y > 0 ? 0 : pow(x, y);
    bool is_negative = as_long(x) < 0;
    if (is_negative && y != (int)y) return NAN;
    double2 terms = cu2cl_hexagon_log_as_sum(fabs(x));
    double upper = cu2cl_upper_bits(terms.x + terms.y, 26), upper_y = cu2cl_upper_bits(y, 27), product = upper_y * upper;
    if (CU2CL_RARELY(cu2cl_reaches(product, 700))) return pow(x, y);
    double magnitude = cu2cl_hexagon_exp_of_sum(product, (y - upper_y) * upper + y * (terms.x - upper + terms.y));
    return is_negative && ((int)y & 1) ? -magnitude : magnitude;
}

//@ cu2cl_hexagon_reduce +doubles
// What is left of an angle below 2^20 by the nearest number of quarter turns. pi / 2 is taken in four parts.
CU2CL_INLINE double cu2cl_hexagon_reduce(double x, uint* quarters) {
    double shifted = x * M_2_PI + 0x1.8p52, whole = shifted - 0x1.8p52;
    *quarters = as_uint2(shifted).x;
    double rest = x - whole * 0x1.921fb544p0, second = whole * 0x1.0b4611a6p-34, rough = rest - second;
    return rough - (whole * 0x1.3198a2ep-69 - (rest - rough - second)) - whole * 0x1.b839a252049c1p-104;
}

//@ cu2cl_hexagon_sine +doubles
// Of x and a further number of quarter turns, 0 or 1.
double cu2cl_hexagon_sine(double x, uint ahead) {
    if (CU2CL_RARELY(cu2cl_reaches(x, 0x1p20))) return ahead ? cos(x) : sin(x);
    if (CU2CL_RARELY(!cu2cl_reaches(x, 0x1p-30))) return ahead ? 1 : x;
    uint quarters;
    double rest = cu2cl_hexagon_reduce(x, &quarters);
    quarters += ahead;
    double value = quarters & 1 ? cu2cl_cosine_near_zero_mad(rest) : cu2cl_sine_near_zero_mad(rest);
    return quarters & 2 ? -value : value;
}

//@ cu2cl_hexagon_circle_double +doubles
double2 cu2cl_hexagon_circle_double(double x) {
    if (CU2CL_RARELY(cu2cl_reaches(x, 0x1p20))) return (double2)(sin(x), cos(x));
    if (CU2CL_RARELY(!cu2cl_reaches(x, 0x1p-30))) return (double2)(x, 1);
    uint quarters;
    double rest = cu2cl_hexagon_reduce(x, &quarters);
    double sine = cu2cl_sine_near_zero_mad(rest), cosine = cu2cl_cosine_near_zero_mad(rest);
    double2 point = quarters & 1 ? (double2)(cosine, -sine) : (double2)(sine, cosine);
    return quarters & 2 ? -point : point;
}

//@ cu2cl_hexagon_sincos_double_$S S=private,global,local +doubles
CU2CL_INLINE double cu2cl_hexagon_sincos_double_$S(double x, __$S double* cosine) {
    double2 point = cu2cl_hexagon_circle_double(x);
    *cosine = point.y;
    return point.x;
}

//@ cu2cl_hexagon_atan2_double +doubles
// The angle from the nearest line of slope 0, 1/2 or 1, by a fit up to 7/16.
double cu2cl_hexagon_atan2_double(double y, double x) {
    bool is_steep = as_ulong(y) << 1 > as_ulong(x) << 1;
    double rise = fabs(is_steep ? x : y), run = fabs(is_steep ? y : x), line = 0, tail = 0;
    if (CU2CL_RARELY(cu2cl_reaches(run, 0x1p1000) || !cu2cl_reaches(run, 0x1p-1000))) return atan2(y, x);
    if (rise > 0.4375 * run) {
        bool is_diagonal = rise > 0.6875 * run;
        double scaled_rise = is_diagonal ? rise : rise + rise, scaled_run = is_diagonal ? run : run + run;
        line = is_diagonal ? M_PI_4 : 0x1.dac670561bb4fp-2;
        tail = is_diagonal ? 0x1.1a62633145c07p-55 : 0x1.a2b7f222f65e2p-56;
        scaled_run += rise;
        rise = scaled_rise - run;
        run = scaled_run;
    }
    double t = rise / run, s = t * t, s2 = s * s;
    double even = ((-0.017547235157290005 * s2 - 0.05033942776485848) * s2 - 0.06663239299107136) * s2 - 0.09090900195560148;
    double odd = ((0.03782521866106712 * s2 + 0.05847724720645106) * s2 + 0.07692087348767168) * s2 + 0.11111110900560475;
    even = (even * s2 - 0.1428571428314864) * s2 - 0.33333333333333326;
    double angle = line + (t + (tail + t * s * (even + (odd * s2 + 0.1999999999998777) * s)));
    if (is_steep) angle = M_PI_2 - (angle - 0x1.1a62633145c07p-54);
    return copysign(as_long(x) < 0 ? M_PI - (angle - 0x1.1a62633145c07p-53) : angle, y);
}
