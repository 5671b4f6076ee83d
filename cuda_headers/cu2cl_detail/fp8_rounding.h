// The bits of the 8-bit formats: E4M3, which has no infinity; E5M2, the upper half of a __half; and E8M0, a power of
// two.
#pragma once

#include <cuda_bf16.h>

namespace cu2cl::narrow {

/// To the nearest. What is too large becomes the largest number, or else what follows that: infinity or NaN.
CU2CL_HD inline unsigned char fp8_bits(float value, bool saturates, bool is_e5m2) {
    if (value != value) return 0x7F;
    const unsigned digits = is_e5m2 ? 2 : 3, bias = is_e5m2 ? 15 : 7, largest = is_e5m2 ? 0x7B : 0x7E;
    const unsigned size = bits_of(value) & 0x7FFFFFFF, dropped = 23 - digits;
    unsigned code = (size - ((127 - bias) << 23) + (1 << (dropped - 1)) - 1 + (size >> dropped & 1)) >> dropped;
    if (size < (128 - bias) << 23) code = (unsigned)rintf(fabsf(value) * (1 << (bias - 1 + digits)));
    return (bits_of(value) >> 24 & 0x80) | (code <= largest ? code : saturates ? largest : largest + 1);
}

CU2CL_HD inline float fp8_value(unsigned char bits, bool is_e5m2) {
    if (is_e5m2) return half_value(bits << 8);
    return (bits & 0x7F) == 0x7F ? half_value(nan_bits) : half_value((bits & 0x80) << 8 | (bits & 0x7F) << 7) * 256;
}

/// Of its size, rounded down or up.
CU2CL_HD inline unsigned char e8m0_bits(float value, bool saturates, bool rounds_up) {
    const unsigned size = bits_of(value) & 0x7FFFFFFF;
    if (size > 0x7F800000) return 0xFF;
    // The least value is a denormal float.
    const unsigned code = (size >> 23) + (rounds_up && (size & 0x7FFFFF) != 0 && size > 0x400000);
    return code < 0xFF || !saturates ? code : 0xFE;
}

CU2CL_HD inline unsigned short e8m0_as_bfloat16(unsigned char bits) {
    return bits == 0xFF ? nan_bits : bits == 0 ? 0x40 : bits << 7;
}

/// A float that rounds to 8 bits as the value does.
CU2CL_HD inline float for_fp8(float value) { return value; }
CU2CL_HD inline float for_fp8(double value) { return odd_float(value); }
CU2CL_HD inline float for_fp8(__half value) { return __half2float(value); }
CU2CL_HD inline float for_fp8(__nv_bfloat16 value) { return __bfloat162float(value); }

}  // namespace cu2cl::narrow
