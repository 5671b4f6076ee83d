//@ cu2cl_widen128
// An integer of 128 bits is its low word, then its high word.
ulong2 cu2cl_widen128(long a) { return (ulong2)((ulong)a, (ulong)(a >> 63)); }

//@ cu2cl_uwiden128
ulong2 cu2cl_uwiden128(ulong a) { return (ulong2)(a, 0UL); }

//@ cu2cl_is_nonzero128
bool cu2cl_is_nonzero128(ulong2 a) { return (a.x | a.y) != 0; }

//@ cu2cl_equal128
bool cu2cl_equal128(ulong2 a, ulong2 b) { return a.x == b.x && a.y == b.y; }

//@ cu2cl_uless128
bool cu2cl_uless128(ulong2 a, ulong2 b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

//@ cu2cl_less128
bool cu2cl_less128(ulong2 a, ulong2 b) { return a.y != b.y ? (long)a.y < (long)b.y : a.x < b.x; }

//@ cu2cl_add128
ulong2 cu2cl_add128(ulong2 a, ulong2 b) { return (ulong2)(a.x + b.x, a.y + b.y + (a.x + b.x < a.x ? 1 : 0)); }

//@ cu2cl_subtract128
ulong2 cu2cl_subtract128(ulong2 a, ulong2 b) { return (ulong2)(a.x - b.x, a.y - b.y - (a.x < b.x ? 1 : 0)); }

//@ cu2cl_negate128
ulong2 cu2cl_negate128(ulong2 a) { return cu2cl_subtract128((ulong2)(0UL), a); }

//@ cu2cl_multiply128
ulong2 cu2cl_multiply128(ulong2 a, ulong2 b) { return (ulong2)(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x); }

//@ cu2cl_left128
ulong2 cu2cl_left128(ulong2 a, uint count) {
    if (count >= 64) return (ulong2)(0UL, count < 128 ? a.x << (count - 64) : 0UL);
    return (ulong2)(a.x << count, a.y << count | a.x >> 1 >> (63 - count));
}

//@ cu2cl_uright128
ulong2 cu2cl_uright128(ulong2 a, uint count) {
    if (count >= 64) return (ulong2)(count < 128 ? a.y >> (count - 64) : 0UL, 0UL);
    return (ulong2)(a.x >> count | a.y << 1 << (63 - count), a.y >> count);
}

//@ cu2cl_right128
ulong2 cu2cl_right128(ulong2 a, uint count) {
    const ulong2 sign = (ulong2)((ulong)((long)a.y >> 63));
    return cu2cl_uright128(a ^ sign, count) ^ sign;
}

//@ cu2cl_divide_two_words +loop
// Long division with digits of 32 bits, where the high word is less than the divisor.
ulong cu2cl_divide_two_words(ulong2 a, ulong divisor) {
    const uint shift = clz(divisor);
    a = cu2cl_left128(a, shift);
    divisor <<= shift;
    ulong quotient = 0;
    for (int step = 0; step < 2; step++) {
        // The divisor's first digit gives a guess that is at most 2 too large.
        const ulong2 part = cu2cl_uright128(a, 32);
        ulong digit = min(a.y / (divisor >> 32), 0xffffffffUL);
        while (cu2cl_uless128(part, (ulong2)(digit * divisor, mul_hi(digit, divisor)))) digit--;
        a = (ulong2)(a.x << 32, part.x - digit * divisor);
        quotient = quotient << 32 | digit;
    }
    return quotient;
}

//@ cu2cl_udivide128
ulong2 cu2cl_udivide128(ulong2 a, ulong2 b) {
    if (b.y == 0) {
        if (b.x == 0) return (ulong2)(ULONG_MAX);
        if (a.y == 0) return (ulong2)(a.x / b.x, 0UL);
        return (ulong2)(cu2cl_divide_two_words((ulong2)(a.x, a.y % b.x), b.x), a.y / b.x);
    }
    // The divisor's first 64 bits give the quotient, or one more.
    const uint shift = clz(b.y);
    const ulong guess = cu2cl_divide_two_words(cu2cl_uright128(a, 1), cu2cl_left128(b, shift).y) >> (63 - shift);
    const ulong2 low = (ulong2)(guess == 0 ? guess : guess - 1, 0UL);
    return cu2cl_uless128(cu2cl_subtract128(a, cu2cl_multiply128(low, b)), b) ? low : (ulong2)(low.x + 1, 0UL);
}

//@ cu2cl_uremainder128
ulong2 cu2cl_uremainder128(ulong2 a, ulong2 b) {
    return cu2cl_subtract128(a, cu2cl_multiply128(cu2cl_udivide128(a, b), b));
}

//@ cu2cl_negate128_if
ulong2 cu2cl_negate128_if(ulong2 a, ulong sign) { return (long)sign < 0 ? cu2cl_negate128(a) : a; }

//@ cu2cl_divide128
ulong2 cu2cl_divide128(ulong2 a, ulong2 b) {
    return cu2cl_negate128_if(cu2cl_udivide128(cu2cl_negate128_if(a, a.y), cu2cl_negate128_if(b, b.y)), a.y ^ b.y);
}

//@ cu2cl_remainder128
ulong2 cu2cl_remainder128(ulong2 a, ulong2 b) {
    return cu2cl_subtract128(a, cu2cl_multiply128(cu2cl_divide128(a, b), b));
}

//@ cu2cl_$T_of_u128 T=float,double
// The bits that are shifted out leave a 1 at the end, so that it is rounded only once.
$T cu2cl_$T_of_u128(ulong2 a) {
    const int shift = 64 - clz(a.y);
    const ulong rest = cu2cl_left128(a, 64 - shift).x;
    return ldexp(($T)(cu2cl_uright128(a, shift).x | (rest != 0 ? 1 : 0)), shift);
}

//@ cu2cl_$T_of128 T=float,double
$T cu2cl_$T_of128(ulong2 a) {
    const $T size = cu2cl_$T_of_u128(cu2cl_negate128_if(a, a.y));
    return (long)a.y < 0 ? -size : size;
}

//@ cu2cl_$T_to128 T=float,double
ulong2 cu2cl_$T_to128($T a) {
    const ulong high = convert_ulong_sat(fabs(a) * 0x1p-64f);
    const ulong2 size = (ulong2)(convert_ulong_sat(fabs(a) - ($T)high * 0x1p64f), high);
    return a < 0 ? cu2cl_negate128(size) : size;
}
