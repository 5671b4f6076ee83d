//@ CU2CL_TO_NEAREST
#define CU2CL_TO_NEAREST 2

//@ cu2cl_unpack_float
// The significand of a number above 0, with its leading one at bit 23 also if it is denormal; and its biased exponent.
uint cu2cl_unpack_float(uint magnitude, int* exponent) {
    int shift = max((int)clz(magnitude) - 8, 0);
    *exponent = max((int)(magnitude >> 23), 1) - shift;
    return (magnitude << shift & 0x7fffff) | 0x800000;
}

//@ cu2cl_pack_float
// Rounds a significand whose leading one is at bit 25, and whose bit 0 says whether anything follows.
float cu2cl_pack_float(uint sign, int exponent, uint significand, int direction) {
    int shift = 2 + clamp(1 - exponent, 0, 27);
    uint kept = significand >> shift, rest = significand - (kept << shift);
    bool nearest = direction == CU2CL_TO_NEAREST, outward = direction == (sign != 0 ? CU2CL_DOWN : CU2CL_UP);
    if (exponent > 254) return as_float(sign | (nearest || outward ? 0x7f800000u : 0x7f7fffffu));
    if (nearest ? rest + (kept & 1) > 1u << (shift - 1) : outward && rest != 0) kept++;
    return as_float(sign | (((uint)max(exponent - 1, 0) << 23) + kept));
}

//@ cu2cl_exact_div +loop
// In integers, since an FPGA's own divider is not correctly rounded, and has no denormals.
float cu2cl_exact_div(float a, float b, int direction) {
    uint sign = (as_uint(a) ^ as_uint(b)) & 0x80000000u, x = as_uint(a) & 0x7fffffff, y = as_uint(b) & 0x7fffffff;
    if (max(x, y) > 0x7f800000 || (x == y && (x == 0 || x == 0x7f800000))) return as_float(0x7fffffff);
    if (x == 0x7f800000 || y == 0) return as_float(sign | 0x7f800000);
    if (x == 0 || y == 0x7f800000) return as_float(sign);
    int ex, ey;
    uint rest = cu2cl_unpack_float(x, &ex), divisor = cu2cl_unpack_float(y, &ey), quotient = 0;
    int below_one = rest < divisor;
    rest <<= below_one;
    #pragma unroll
    for (int bit = 0; bit < 25; bit++) {
        quotient = 2 * quotient + (rest >= divisor);
        rest = 2 * (rest >= divisor ? rest - divisor : rest);
    }
    return cu2cl_pack_float(sign, ex - ey + 127 - below_one, 2 * quotient + (rest != 0), direction);
}

//@ cu2cl_exact_sqrt +loop
// In integers, since an FPGA's own root is not correctly rounded, and has no denormals.
float cu2cl_exact_sqrt(float a, int direction) {
    uint x = as_uint(a);
    if (x << 1 == 0 || x == 0x7f800000) return a;
    if (x > 0x7f800000) return as_float(0x7fffffff);
    int exponent;
    uint digits = cu2cl_unpack_float(x, &exponent), root = 0, rest = 0;
    digits <<= 8 - (exponent & 1);
    #pragma unroll
    for (int bit = 0; bit < 25; bit++) {
        uint trial = 4 * root + 1;
        rest = 4 * rest + (digits >> 30);
        digits <<= 2;
        root = 2 * root + (rest >= trial);
        if (rest >= trial) rest -= trial;
    }
    return cu2cl_pack_float(0, (exponent + 127) / 2, 2 * root + (rest != 0), direction);
}
