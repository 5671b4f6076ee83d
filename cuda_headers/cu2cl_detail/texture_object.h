// Fetches from texture and surface objects. The translator includes this by itself in a file that names one, and leaves
// out CUDA's own.
#pragma once

#include "texture_levels.h"

// Each fetch also has a form that stores its result through a pointer.
#define CU2CL_STORING_FORM(name)                                                    \
    template <class T, class... Where>                                              \
    __device__ void name(T* result, const cu2clTextureView& from, Where... where) { \
        *result = name<T>(from, where...);                                          \
    }

template <class T>
__device__ T tex1Dfetch(const cu2clTextureView& view, int x) {
    using namespace cu2cl::textures;
    const cu2clTextureObject_t& texture = view.base;
    uint4 bits = {};
    if ((unsigned)x < texture.extent[0]) bits = read_texel<channel_count<T>()>(texture, texture.texels, x, 0, 0);
    return texel_from<T>(bits);
}

// As on the GPU, it is the only row of a 2D texture, and so the second address mode counts too.
template <class T>
__device__ T tex1D(const cu2clTextureView& view, float x) {
    using namespace cu2cl::textures;
    const cu2clTextureObject_t& texture = view.base;
    return sample<T, 1>(texture, taps_along(texture, 0, x), taps_along(texture, 1, 0.0f), layer_taps(texture, 0));
}

template <class T>
__device__ T tex2DLayered(const cu2clTextureView& view, float x, float y, int layer) {
    using namespace cu2cl::textures;
    const cu2clTextureObject_t& texture = view.base;
    return sample<T, 1>(texture, taps_along(texture, 0, x), taps_along(texture, 1, y), layer_taps(texture, layer));
}

template <class T>
__device__ T tex1DLayered(const cu2clTextureView& view, float x, int layer) {
    using namespace cu2cl::textures;
    const cu2clTextureObject_t& texture = view.base;
    const Taps row = {{0, 0}, 0};
    return sample<T, 1>(texture, taps_along(texture, 0, x), row, layer_taps(texture, layer));
}

template <class T>
__device__ T tex2D(const cu2clTextureView& view, float x, float y) {
    return tex2DLayered<T>(view, x, y, 0);
}

template <class T>
__device__ T tex3D(const cu2clTextureView& view, float x, float y, float z) {
    using namespace cu2cl::textures;
    const cu2clTextureObject_t& texture = view.base;
    return sample<T, 2>(texture, taps_along(texture, 0, x), taps_along(texture, 1, y), taps_along(texture, 2, z));
}

template <class T>
__device__ T tex2Dgather(const cu2clTextureView& view, float x, float y, int channel = 0) {
    using namespace cu2cl::textures;
    const cu2clTextureObject_t& texture = view.base;
    cu2clTextureObject_t filtered = texture;
    filtered.filters = true;
    const unsigned char* texels = texture.texels;
    const Taps across = taps_along(filtered, 0, x), down = taps_along(filtered, 1, y);
    return texel_from<T>(make_uint4(read_channel(texture, texels, across.index[0], down.index[1], 0, channel),
                                    read_channel(texture, texels, across.index[1], down.index[1], 0, channel),
                                    read_channel(texture, texels, across.index[1], down.index[0], 0, channel),
                                    read_channel(texture, texels, across.index[0], down.index[0], 0, channel)));
}

#define CU2CL_SPREAD(...) __VA_ARGS__
#define CU2CL_LAYER(layer) cu2cl::textures::layer_taps(view.base, layer).index[0]
// A fetch at a level, and its twin that takes gradients, which `as_3d` makes vectors of three.
#define CU2CL_LEVELS(name, shape, parameters, point, z, Gradient, as_3d)                                       \
    template <class T>                                                                                         \
    __device__ T name##Lod(const cu2clTextureView& view, CU2CL_SPREAD parameters, float level) {               \
        using namespace cu2cl::textures;                                                                       \
        return sample_levels<T, shape>(view, {CU2CL_SPREAD point}, z, limited_level(view, level));             \
    }                                                                                                          \
    template <class T>                                                                                         \
    __device__ T name##Grad(const cu2clTextureView& view, CU2CL_SPREAD parameters, Gradient dx, Gradient dy) { \
        using namespace cu2cl::textures;                                                                       \
        const int level = limited_level(view, level_for(view, {as_3d(dx)}, {as_3d(dy)}));                      \
        return sample_levels<T, shape>(view, {CU2CL_SPREAD point}, z, level);                                  \
    }                                                                                                          \
    CU2CL_STORING_FORM(name##Lod)                                                                              \
    CU2CL_STORING_FORM(name##Grad)
#define CU2CL_X(d) d
#define CU2CL_XY(d) d.x, d.y
#define CU2CL_XYZ(d) d.x, d.y, d.z
CU2CL_LEVELS(tex1D, planes, (float x), (x), 0, float, CU2CL_X)
CU2CL_LEVELS(tex2D, planes, (float x, float y), (x, y), 0, float2, CU2CL_XY)
CU2CL_LEVELS(tex3D, volumes, (float x, float y, float z), (x, y, z), 0, float4, CU2CL_XYZ)
CU2CL_LEVELS(tex1DLayered, rows, (float x, int layer), (x), CU2CL_LAYER(layer), float, CU2CL_X)
CU2CL_LEVELS(tex2DLayered, planes, (float x, float y, int layer), (x, y), CU2CL_LAYER(layer), float2, CU2CL_XY)
#undef CU2CL_XYZ
#undef CU2CL_XY
#undef CU2CL_X
#undef CU2CL_LEVELS
#undef CU2CL_LAYER

#define CU2CL_CUBES(name, parameters, layer)                                                                       \
    template <class T>                                                                                             \
    __device__ T name(const cu2clTextureView& view, CU2CL_SPREAD parameters) {                                     \
        return cu2cl::textures::sample_cube<T>(view, x, y, z, layer, 256 * view.first_level);                      \
    }                                                                                                              \
    template <class T>                                                                                             \
    __device__ T name##Lod(const cu2clTextureView& view, CU2CL_SPREAD parameters, float level) {                   \
        return cu2cl::textures::sample_cube<T>(view, x, y, z, layer, cu2cl::textures::limited_level(view, level)); \
    }                                                                                                              \
    template <class T>                                                                                             \
    __device__ T name##Grad(const cu2clTextureView& view, CU2CL_SPREAD parameters, float4 dx, float4 dy) {         \
        using namespace cu2cl::textures;                                                                           \
        return sample_cube<T>(view, x, y, z, layer, limited_level(view, level_on_cube(view, x, y, z, dx, dy)));    \
    }                                                                                                              \
    CU2CL_STORING_FORM(name)                                                                                       \
    CU2CL_STORING_FORM(name##Lod)                                                                                  \
    CU2CL_STORING_FORM(name##Grad)
CU2CL_CUBES(texCubemap, (float x, float y, float z), 0)
CU2CL_CUBES(texCubemapLayered, (float x, float y, float z, int layer), layer)
#undef CU2CL_CUBES

CU2CL_STORING_FORM(tex1Dfetch)
CU2CL_STORING_FORM(tex1D)
CU2CL_STORING_FORM(tex2D)
CU2CL_STORING_FORM(tex3D)
CU2CL_STORING_FORM(tex1DLayered)
CU2CL_STORING_FORM(tex2DLayered)
CU2CL_STORING_FORM(tex2Dgather)

template <class T>
__device__ T surf3Dread(const cu2clTextureView& surface, int x, int y, int z,
                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    long long offset = cu2cl::textures::surface_offset(surface.base, x, y, z, sizeof(T), mode);
    return offset < 0 ? T() : *(const T*)(surface.base.texels + offset);
}

template <class T>
__device__ void surf3Dwrite(T value, const cu2clTextureView& surface, int x, int y, int z,
                            cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    long long offset = cu2cl::textures::surface_offset(surface.base, x, y, z, sizeof(T), mode);
    if (offset >= 0) *(T*)(surface.base.texels + offset) = value;
}

#define CU2CL_SURFACE(read, write, parameters, ...)                                          \
    template <class T>                                                                       \
    __device__ T read(const cu2clTextureView& surface, CU2CL_SPREAD parameters,              \
                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                 \
        return surf3Dread<T>(surface, __VA_ARGS__, mode);                                    \
    }                                                                                        \
    template <class T>                                                                       \
    __device__ void write(T value, const cu2clTextureView& surface, CU2CL_SPREAD parameters, \
                          cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {             \
        surf3Dwrite(value, surface, __VA_ARGS__, mode);                                      \
    }                                                                                        \
    CU2CL_STORING_FORM(read)

CU2CL_STORING_FORM(surf3Dread)
CU2CL_SURFACE(surf1Dread, surf1Dwrite, (int x), x, 0, 0)
CU2CL_SURFACE(surf2Dread, surf2Dwrite, (int x, int y), x, y, 0)
CU2CL_SURFACE(surf1DLayeredread, surf1DLayeredwrite, (int x, int layer), x, 0, layer)
CU2CL_SURFACE(surf2DLayeredread, surf2DLayeredwrite, (int x, int y, int layer), x, y, layer)
CU2CL_SURFACE(surfCubemapread, surfCubemapwrite, (int x, int y, int face), x, y, face)
CU2CL_SURFACE(surfCubemapLayeredread, surfCubemapLayeredwrite, (int x, int y, int face), x, y, face)

#undef CU2CL_SURFACE
#undef CU2CL_SPREAD
#undef CU2CL_STORING_FORM
