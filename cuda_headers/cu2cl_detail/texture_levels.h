// Mipmaps and cubemaps, as measured on the hardware.
#pragma once

#include "texture_sampling.h"

namespace cu2cl {
namespace textures {

enum Shape { rows, planes, volumes, cubes };

// A cube's face, and the coordinates on it, which run from -major to major.
template <class T>
struct FacePoint {
    int face;
    T s, t, major;
};

template <class T>
__device__ FacePoint<T> face_point(T x, T y, T z) {
    const T size_x = x < 0 ? -x : x, size_y = y < 0 ? -y : y, size_z = z < 0 ? -z : z;
    if (size_z >= size_x && size_z >= size_y) return {4 + (z < 0), z < 0 ? -x : x, -y, size_z};
    if (size_y >= size_x) return {2 + (y < 0), x, y < 0 ? -z : z, size_y};
    return {x < 0, x < 0 ? z : -z, -y, size_x};
}

// The texel of the next face, for one just over an edge.
__device__ inline int3 over_edge(int3 at, int size) {
    const int face = at.z % 6, s = 2 * at.x + 1 - size, t = 2 * at.y + 1 - size, sign = face % 2 ? -1 : 1;
    const FacePoint<int> next = face < 2   ? face_point(sign * size, -t, -sign * s)
                                : face < 4 ? face_point(s, sign * size, sign * t)
                                           : face_point(sign * s, -t, sign * size);
    return {min(max((next.s + size) >> 1, 0), size - 1), min(max((next.t + size) >> 1, 0), size - 1),
            at.z - face + next.face};
}

// `level` counts from the base.
__device__ inline cu2clTextureObject_t level_of(cu2clTextureObject_t texture, int level, bool has_depth) {
    for (; level > 0; level--) {
        texture.texels += (size_t)texture.row_bytes * texture.extent[1] * texture.extent[2];
        for (int axis = 0; axis < (has_depth ? 3 : 2); axis++) texture.extent[axis] = max(texture.extent[axis] / 2, 1u);
        texture.row_bytes = texture.extent[0] * texture.channels * texture.channel_bytes;
    }
    return texture;
}

// Four texels of one slice or level, and their weights.
struct Quad {
    int3 at[4];
    int weights[4];
};

__device__ inline Quad quad_of(Taps x, Taps y, int z, int share) {
    Quad quad;
    split_weight(share, x.weight, y.weight, quad.weights);
    for (int i = 0; i < 4; i++) quad.at[i] = {x.index[i & 1], y.index[i >> 1], z};
    return quad;
}

// At a corner one of the four is missing, and the others share its weight.
__device__ inline Quad seamless_quad(const cu2clTextureObject_t& texture, float u, float v, int face, int share) {
    const int size = texture.extent[0];
    const int x = (texel_position(u, size, cudaAddressModeClamp, true) - 255) >> 1;
    const int y = (texel_position(v, size, cudaAddressModeClamp, true) - 255) >> 1;
    Quad quad = quad_of({{x >> 8, (x >> 8) + 1}, x & 255}, {{y >> 8, (y >> 8) + 1}, y & 255}, face, share);
    for (int i = 0; i < 4; i++) {
        if ((unsigned)quad.at[i].x >= size && (unsigned)quad.at[i].y >= size) {
            const int missing = quad.weights[i], third = (missing + 1) / 3;
            for (int k = 0; k < 4; k++) quad.weights[k] += k == i ? -missing : k == 3 - i ? missing - 2 * third : third;
        }
        quad.at[i] = over_edge(quad.at[i], size);
    }
    return quad;
}

// `slice` tells which of a volume's two. For any other shape, `z` is the layer or the face.
template <Shape Kind>
__device__ Quad quad_in(const cu2clTextureObject_t& texture, bool is_seamless, float3 point, int z, int slice,
                        int share) {
    if (Kind == cubes && is_seamless && texture.filters) return seamless_quad(texture, point.x, point.y, z, share);
    Taps x = taps_along(texture, 0, point.x), y = {{0, 0}, 0};
    if (Kind != rows) y = taps_along(texture, 1, point.y);
    if (!texture.filters) x.weight = y.weight = 0;
    if (Kind != volumes) return quad_of(x, y, z, share);
    const Taps depth = taps_along(texture, 2, point.z);
    const int behind = texture.filters ? (share * depth.weight + 127) >> 8 : 0;
    return quad_of(x, y, depth.index[slice], slice ? behind : share - behind);
}

// `level` is in 256ths, from the largest.
template <class T, Shape Kind>
__device__ T sample_levels(const cu2clTextureView& view, float3 point, int z, int level) {
    if (!view.blends_levels) level = (level + 128) & ~255;
    const int fraction = level & 255;
    const bool blends = is_filterable<T>() && (view.base.filters || fraction != 0);
    constexpr int channels = channel_count<T>();
    Filter filters[channels] = {};
    for (int part = 0; part < (fraction != 0 ? 2 : 1) * (Kind == volumes ? 2 : 1); part++) {
        const int further = Kind == volumes ? part / 2 : part;
        const cu2clTextureObject_t texture =
            level_of(view.base, (level >> 8) - view.first_level + further, Kind == volumes);
        const Quad quad =
            quad_in<Kind>(texture, view.is_seamless, point, z, part % 2, further ? fraction : 256 - fraction);
        const unsigned char* texels = texture.texels;
        if (!blends)
            return texel_from<T>(read_texel<channels>(texture, texels, quad.at[0].x, quad.at[0].y, quad.at[0].z));
        for (int channel = 0; channel < channels; channel++) {
            unsigned bits[4];
            for (int i = 0; i < 4; i++)
                bits[i] = stored_channel(texture, texels, quad.at[i].x, quad.at[i].y, quad.at[i].z, channel);
            add_texels(filters[channel], texture, bits, quad.weights);
        }
    }
    unsigned bits[4] = {};
    for (int channel = 0; channel < channels; channel++) bits[channel] = filtered_bits(filters[channel], view.base);
    return texel_from<T>(make_uint4(bits[0], bits[1], bits[2], bits[3]));
}

__device__ inline int limited_level(const cu2clTextureView& view, float level) {
    const int fixed = (int)floorf(fminf(fmaxf(level, -64.0f), 64.0f) * 256.0f) + view.level_bias;
    return min(max(fixed, (int)view.least_level), (int)view.most_level);
}

template <class T>
__device__ T sample_cube(const cu2clTextureView& view, float x, float y, float z, unsigned layer, int level) {
    const FacePoint<float> on = face_point(x, y, z);
    const float3 point = {on.s / on.major * 0.5f + 0.5f, on.t / on.major * 0.5f + 0.5f, 0.0f};
    return sample_levels<T, cubes>(view, point, min(layer, view.base.extent[2] / 6 - 1) * 6 + on.face, level);
}

// The hardware's estimate, which takes no root.
__device__ inline float rough_length(float x, float y, float z) {
    x = fabsf(x), y = fabsf(y), z = fabsf(z);
    const float middle = fmaxf(fminf(x, y), fminf(fmaxf(x, y), z));
    return fmaxf(fmaxf(x, y), z) + 0.34375f * middle + 0.25f * fminf(fminf(x, y), z);
}

// That of the longest side or diagonal of a pixel, whose sides are `a` and `b` in normalised coordinates.
__device__ inline float level_for(const cu2clTextureView& view, float3 a, float3 b) {
    const float x = view.full_extent[0], y = view.full_extent[1], z = view.full_extent[2];
    const float side = fmaxf(rough_length(a.x * x, a.y * y, a.z * z), rough_length(b.x * x, b.y * y, b.z * z));
    const float diagonal = fmaxf(rough_length((a.x + b.x) * x, (a.y + b.y) * y, (a.z + b.z) * z),
                                 rough_length((a.x - b.x) * x, (a.y - b.y) * y, (a.z - b.z) * z));
    // Eight bits of it count, and stand for the middle of their range.
    const unsigned bits = __float_as_uint(fmaxf(side, 0.6875f * diagonal));
    const unsigned fraction = bits & 0x7f8000;
    const float part = fraction != 0 ? rintf(256.0f * log2f(__uint_as_float(0x3f804000 | fraction))) / 256.0f : 0.0f;
    return (int)(bits >> 23) - 127 + part;
}

// How far a step moves the point on a cube whose edge is 1.
__device__ inline float3 step_on_cube(float x, float y, float z, float4 step) {
    const float from = 2.0f * face_point(x, y, z).major,
                to = 2.0f * face_point(x + step.x, y + step.y, z + step.z).major;
    return {(x + step.x) / to - x / from, (y + step.y) / to - y / from, (z + step.z) / to - z / from};
}

__device__ inline float level_on_cube(cu2clTextureView view, float x, float y, float z, float4 dx, float4 dy) {
    view.full_extent[2] = view.full_extent[0];
    return level_for(view, step_on_cube(x, y, z, dx), step_on_cube(x, y, z, dy));
}

}  // namespace textures
}  // namespace cu2cl
