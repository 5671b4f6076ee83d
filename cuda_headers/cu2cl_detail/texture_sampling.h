// What NVIDIA's texture unit computes, in integers. The widths and roundings were measured on the hardware.
#pragma once

#include "texture_view.h"

namespace cu2cl {
namespace textures {

// The two texels along one axis, of which -1 is the border, and the second one's weight out of 256.
struct Taps {
    int index[2];
    int weight;
};

__device__ inline int addressed(int i, int size, int mode) {
    if (mode == cudaAddressModeBorder) return i >= 0 && i < size ? i : -1;
    if (mode == cudaAddressModeWrap) i = i < 0 ? i + size : i >= size ? i - size : i;
    if (mode == cudaAddressModeMirror && i >= size) i = 2 * size - 1 - i;
    return min(max(i, 0), size - 1);
}

// In 512ths of a texel. A normalised coordinate keeps 21 bits after the point, or more on a long axis.
__device__ inline int texel_position(float x, int size, int mode, bool is_normalized) {
    if (x != x) return 0;
    if (!is_normalized) return (int)floorf(fminf(fmaxf(x, -2.0f), 2e6f) * 512.0f);
    bool repeats = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    x = repeats ? fminf(fmaxf(x, -0x1p30f), 0x1p30f) : fminf(fmaxf(x, -1.0f), 2.0f);
    int bits = 21 + (size > 8192) + (size > 65536);
    long long fixed = (long long)floorf(x * (1 << bits));
    if (repeats) fixed &= ((mode == cudaAddressModeWrap ? 1 : 2) << bits) - 1;
    return (int)(fixed * size >> (bits - 9));
}

__device__ inline Taps taps_along(const cu2clTextureObject_t& texture, int axis, float x) {
    int size = texture.extent[axis], mode = texture.address_mode[axis];
    int position = texel_position(x, size, mode, texture.scales_coordinates);
    // A filter starts half a texel earlier, and rounds to 256ths.
    position = texture.filters ? (position - 255) >> 1 : position >> 1;
    Taps taps = {{addressed(position >> 8, size, mode), addressed((position >> 8) + 1, size, mode)}, position & 255};
    if (mode == cudaAddressModeClamp && taps.index[0] == taps.index[1]) taps.weight = 0;
    return taps;
}

__device__ inline Taps layer_taps(const cu2clTextureObject_t& texture, unsigned layer) {
    int index = min(layer, texture.extent[2] - 1);
    return {{index, index}, 0};
}

__device__ inline unsigned half_to_float_bits(unsigned half) {
    unsigned sign = (half & 0x8000) << 16, rest = half & 0x7fff;
    if (rest < 0x400) return sign | __float_as_uint(rest * 0x1p-24f);
    return sign | ((rest << 13) + (rest < 0x7c00 ? 0x38000000 : 0x70000000));
}

// An integer widened to 32 bits, or the bits of a float.
__device__ inline unsigned stored_channel(const cu2clTextureObject_t& texture, const unsigned char* texels, int x,
                                          int y, int z, int channel) {
    if ((x | y | z) < 0) return texture.border[channel];
    if (channel >= texture.channels) return 0;
    const unsigned char* row = texels + (size_t)(z * texture.extent[1] + y) * texture.row_bytes;
    size_t i = (size_t)x * texture.channels + channel;
    if (texture.channel_bytes == 4) return ((const unsigned*)row)[i];
    bool is_signed = texture.kind == cudaChannelFormatKindSigned;
    if (texture.channel_bytes == 1) return is_signed ? (int)(signed char)row[i] : (int)row[i];
    unsigned short bits = ((const unsigned short*)row)[i];
    if (texture.kind == cudaChannelFormatKindFloat) return half_to_float_bits(bits);
    return is_signed ? (int)(short)bits : (int)bits;
}

// The quotient is corrected, since not every device rounds a division exactly.
__device__ inline unsigned normalized_bits(int value, int bytes, bool is_signed) {
    float most = (1 << (8 * bytes - is_signed)) - 1, guess = value / most;
    return __float_as_uint(fmaxf(fmaf(fmaf(-guess, most, value), 1.0f / most, guess), -1.0f));
}

__device__ inline unsigned read_channel(const cu2clTextureObject_t& texture, const unsigned char* texels, int x, int y,
                                        int z, int channel) {
    unsigned bits = stored_channel(texture, texels, x, y, z, channel);
    if (!texture.normalizes) return bits;
    return normalized_bits(bits, texture.channel_bytes, texture.kind == cudaChannelFormatKindSigned);
}

template <int Channels>
__device__ uint4 read_texel(const cu2clTextureObject_t& texture, const unsigned char* texels, int x, int y, int z) {
    unsigned bits[4] = {};
    for (int channel = 0; channel < Channels; channel++)
        bits[channel] = read_channel(texture, texels, x, y, z, channel);
    return make_uint4(bits[0], bits[1], bits[2], bits[3]);
}

// A weighted sum of floats, as sum * 2^(exponent - 172).
struct Blend {
    long long sum;
    int exponent;
};

// Each value is cut to four bits beyond the precision of the largest.
__device__ inline Blend blend_floats(const unsigned* bits, const int* weights, int precision) {
    Blend blend = {0, 0};
    for (int i = 0; i < 4; i++) blend.exponent = max(blend.exponent, weights[i] ? (int)(bits[i] >> 23 & 255) : 0);
    for (int i = 0; i < 4; i++) {
        int exponent = bits[i] >> 23 & 255;
        int digits = exponent && weights[i] ? ((bits[i] & 0x7fffff) | 0x800000) << 4 : 0;
        digits = digits >> min(abs(blend.exponent - exponent) + 24 - precision, 31) << (24 - precision);
        blend.sum += (long long)(bits[i] >> 31 ? -digits : digits) * weights[i];
    }
    blend.sum *= 1024;
    return blend;
}

// Halves round away from zero.
__device__ inline float rounded(Blend blend, int precision) {
    long long size = llabs(blend.sum);
    int excess = max(64 - __clzll(size) - precision, 0);
    float value = ldexpf((float)(int)((size + (1LL << excess >> 1)) >> excess), blend.exponent + excess - 172);
    return blend.sum < 0 ? -value : value;
}

// Normalised integers are filtered to 16 bits. `sum` is in 256ths.
__device__ inline unsigned filtered_integer(const cu2clTextureObject_t& texture, int sum) {
    bool is_signed = texture.kind == cudaChannelFormatKindSigned;
    int wide = texture.channel_bytes == 2 ? (sum + 128) >> 8
               : is_signed                ? sum + ((sum + 64 + 16 * (sum >> 12)) >> 7)
                                          : sum + ((sum + 128) >> 8);
    return normalized_bits(wide, 2, is_signed);
}

// A weight is split along z or between levels, then along x, then along y, and stays a whole number of 256ths.
__device__ inline void split_weight(int share, int x, int y, int* weights) {
    int right = (share * x + 128) >> 8, left = share - right;
    weights[2] = (left * y + 127) >> 8;
    weights[3] = (right * y + 128) >> 8;
    weights[0] = left - weights[2];
    weights[1] = right - weights[3];
}

// The sums of one channel so far.
struct Filter {
    unsigned integer_sum;
    float plain_sum;
    Blend total;
};

__device__ inline void add_texels(Filter& filter, const cu2clTextureObject_t& texture, const unsigned* bits,
                                  const int* weights) {
    for (int i = 0; i < 4; i++) {
        filter.integer_sum += bits[i] * weights[i];
        if (weights[i]) filter.plain_sum += __uint_as_float(bits[i]) * (weights[i] * 0x1p-8f);
    }
    if (texture.normalizes) return;
    Blend total = filter.total, part = blend_floats(bits, weights, texture.channel_bytes == 4 ? 24 : 11);
    int exponent = max(total.exponent, part.exponent);
    filter.total = {(total.sum >> min(exponent - total.exponent, 63)) + (part.sum >> min(exponent - part.exponent, 63)),
                    exponent};
}

__device__ inline unsigned filtered_bits(Filter filter, const cu2clTextureObject_t& texture) {
    if (texture.normalizes) return filtered_integer(texture, filter.integer_sum);
    // Infinities and NaN pass through.
    if (filter.total.exponent == 255) return __float_as_uint(filter.plain_sum);
    return __float_as_uint(rounded(filter.total, texture.channel_bytes == 4 ? 24 : 11));
}

template <int Slices>
__device__ unsigned filtered_channel(const cu2clTextureObject_t& texture, const unsigned char* texels, Taps x, Taps y,
                                     Taps z, int channel) {
    Filter filter = {};
    for (int k = 0; k < Slices; k++) {
        int weights[4];
        split_weight(k ? z.weight : 256 - z.weight, x.weight, y.weight, weights);
        unsigned bits[4];
        for (int i = 0; i < 4; i++)
            bits[i] = stored_channel(texture, texels, x.index[i & 1], y.index[i >> 1], z.index[k], channel);
        add_texels(filter, texture, bits, weights);
    }
    return filtered_bits(filter, texture);
}

template <class T>
constexpr int channel_count() {
    if constexpr (__is_class(T)) {
        return sizeof(T) / sizeof(T::x);
    } else {
        return 1;
    }
}

template <class T>
__device__ T channel_from(unsigned bits) {
    if constexpr (__is_same(T, float)) {
        return __uint_as_float(bits);
    } else {
        return (T)bits;
    }
}

template <class T>
__device__ T texel_from(uint4 bits) {
    if constexpr (__is_class(T)) {
        typedef decltype(T::x) Channel;
        T texel;
        texel.x = channel_from<Channel>(bits.x);
        if constexpr (channel_count<T>() > 1) texel.y = channel_from<Channel>(bits.y);
        if constexpr (channel_count<T>() > 2) texel.z = channel_from<Channel>(bits.z);
        if constexpr (channel_count<T>() > 3) texel.w = channel_from<Channel>(bits.w);
        return texel;
    } else {
        return channel_from<T>(bits.x);
    }
}

template <class T>
constexpr bool is_filterable() {
    if constexpr (__is_class(T)) {
        return __is_same(decltype(T::x), float);
    } else {
        return __is_same(T, float);
    }
}

template <class T, int Slices>
__device__ T sample(const cu2clTextureObject_t& texture, Taps x, Taps y, Taps z) {
    // Once, since a pointer that is read from device memory costs a search.
    const unsigned char* texels = texture.texels;
    if constexpr (is_filterable<T>()) {
        if (texture.filters) {
            unsigned bits[4] = {};
            for (int channel = 0; channel < channel_count<T>(); channel++) {
                bits[channel] = filtered_channel<Slices>(texture, texels, x, y, z, channel);
            }
            return texel_from<T>(make_uint4(bits[0], bits[1], bits[2], bits[3]));
        }
    }
    return texel_from<T>(read_texel<channel_count<T>()>(texture, texels, x.index[0], y.index[0], z.index[0]));
}

// -1 if nothing is to be read or written. `x` counts bytes, and `bytes` is a power of two.
__device__ inline long long surface_offset(const cu2clTextureObject_t& surface, int x, int y, int z, int bytes,
                                           cudaSurfaceBoundaryMode mode) {
    int last_x = (int)surface.row_bytes - bytes, last_y = surface.extent[1] - 1, last_z = surface.extent[2] - 1;
    if (mode == cudaBoundaryModeClamp) {
        x = min(max(x, 0), last_x & -bytes);
        y = min(max(y, 0), last_y);
        z = min(max(z, 0), last_z);
    }
    bool is_inside = (x | y | z) >= 0 && x <= last_x && y <= last_y && z <= last_z;
    bool is_aligned = (x & (bytes - 1)) == 0;
    if (!is_aligned || (!is_inside && mode == cudaBoundaryModeTrap)) __trap();
    return is_inside && is_aligned ? ((long long)z * surface.extent[1] + y) * surface.row_bytes + x : -1;
}

}  // namespace textures
}  // namespace cu2cl
