// Texture and surface objects, as the translator reads them. It includes this by itself in a file that names one.
// The ported host code has the same struct from <cu2cl/textures.h>.
#pragma once

// A texture on plain memory.
struct cu2clTextureObject_t {
    unsigned char* texels;
    unsigned extent[3];
    unsigned row_bytes;
    unsigned border[4];
    unsigned char address_mode[3];
    unsigned char kind, channels, channel_bytes;
    unsigned char filters, scales_coordinates, normalizes;
    unsigned serial;

    cu2clTextureObject_t() = default;
    constexpr cu2clTextureObject_t(decltype(nullptr))
        : texels(),
          extent(),
          row_bytes(),
          border(),
          address_mode(),
          kind(),
          channels(),
          channel_bytes(),
          filters(),
          scales_coordinates(),
          normalizes(),
          serial() {}
    __host__ __device__ explicit operator bool() const { return serial != 0; }
    __host__ __device__ friend bool operator==(cu2clTextureObject_t a, cu2clTextureObject_t b) {
        return a.serial == b.serial;
    }
    __host__ __device__ friend bool operator!=(cu2clTextureObject_t a, cu2clTextureObject_t b) { return !(a == b); }
};

#define cudaTextureObject_t cu2clTextureObject_t
#define cudaSurfaceObject_t cu2clTextureObject_t

cudaError_t cudaCreateTextureObject(cudaTextureObject_t*, const cudaResourceDesc*, const cudaTextureDesc*, const void*);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc*, cudaTextureObject_t);
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc*, cudaTextureObject_t);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t*, const cudaResourceDesc*);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t);
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc*, cudaSurfaceObject_t);

#include "texture_sampling.h"

// Each fetch also has a form that stores its result through a pointer.
#define CU2CL_STORING_FORM(name)                                                        \
    template <class T, class... Where>                                                  \
    __device__ void name(T* result, const cu2clTextureObject_t& from, Where... where) { \
        *result = name<T>(from, where...);                                              \
    }

template <class T>
__device__ T tex1Dfetch(const cu2clTextureObject_t& texture, int x) {
    using namespace cu2cl::textures;
    uint4 bits = {};
    if ((unsigned)x < texture.extent[0]) bits = read_texel<channel_count<T>()>(texture, texture.texels, x, 0, 0);
    return texel_from<T>(bits);
}

// As on the GPU, it is the only row of a 2D texture, and so the second address mode counts too.
template <class T>
__device__ T tex1D(const cu2clTextureObject_t& texture, float x) {
    using namespace cu2cl::textures;
    return sample<T, 1>(texture, taps_along(texture, 0, x), taps_along(texture, 1, 0.0f), layer_taps(texture, 0));
}

template <class T>
__device__ T tex2DLayered(const cu2clTextureObject_t& texture, float x, float y, int layer) {
    using namespace cu2cl::textures;
    return sample<T, 1>(texture, taps_along(texture, 0, x), taps_along(texture, 1, y), layer_taps(texture, layer));
}

template <class T>
__device__ T tex1DLayered(const cu2clTextureObject_t& texture, float x, int layer) {
    using namespace cu2cl::textures;
    const Taps row = {{0, 0}, 0};
    return sample<T, 1>(texture, taps_along(texture, 0, x), row, layer_taps(texture, layer));
}

template <class T>
__device__ T tex2D(const cu2clTextureObject_t& texture, float x, float y) {
    return tex2DLayered<T>(texture, x, y, 0);
}

template <class T>
__device__ T tex3D(const cu2clTextureObject_t& texture, float x, float y, float z) {
    using namespace cu2cl::textures;
    return sample<T, 2>(texture, taps_along(texture, 0, x), taps_along(texture, 1, y), taps_along(texture, 2, z));
}

template <class T>
__device__ T tex2Dgather(const cu2clTextureObject_t& texture, float x, float y, int channel = 0) {
    using namespace cu2cl::textures;
    cu2clTextureObject_t filtered = texture;
    filtered.filters = true;
    const unsigned char* texels = texture.texels;
    const Taps across = taps_along(filtered, 0, x), down = taps_along(filtered, 1, y);
    return texel_from<T>(make_uint4(read_channel(texture, texels, across.index[0], down.index[1], 0, channel),
                                    read_channel(texture, texels, across.index[1], down.index[1], 0, channel),
                                    read_channel(texture, texels, across.index[1], down.index[0], 0, channel),
                                    read_channel(texture, texels, across.index[0], down.index[0], 0, channel)));
}

CU2CL_STORING_FORM(tex1Dfetch)
CU2CL_STORING_FORM(tex1D)
CU2CL_STORING_FORM(tex2D)
CU2CL_STORING_FORM(tex3D)
CU2CL_STORING_FORM(tex1DLayered)
CU2CL_STORING_FORM(tex2DLayered)
CU2CL_STORING_FORM(tex2Dgather)

template <class T>
__device__ T surf3Dread(const cu2clTextureObject_t& surface, int x, int y, int z,
                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    long long offset = cu2cl::textures::surface_offset(surface, x, y, z, sizeof(T), mode);
    return offset < 0 ? T() : *(const T*)(surface.texels + offset);
}

template <class T>
__device__ void surf3Dwrite(T value, const cu2clTextureObject_t& surface, int x, int y, int z,
                            cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    long long offset = cu2cl::textures::surface_offset(surface, x, y, z, sizeof(T), mode);
    if (offset >= 0) *(T*)(surface.texels + offset) = value;
}

#define CU2CL_SPREAD(...) __VA_ARGS__
#define CU2CL_SURFACE(read, write, parameters, ...)                                              \
    template <class T>                                                                           \
    __device__ T read(const cu2clTextureObject_t& surface, CU2CL_SPREAD parameters,              \
                      cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                     \
        return surf3Dread<T>(surface, __VA_ARGS__, mode);                                        \
    }                                                                                            \
    template <class T>                                                                           \
    __device__ void write(T value, const cu2clTextureObject_t& surface, CU2CL_SPREAD parameters, \
                          cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                 \
        surf3Dwrite(value, surface, __VA_ARGS__, mode);                                          \
    }                                                                                            \
    CU2CL_STORING_FORM(read)

CU2CL_STORING_FORM(surf3Dread)
CU2CL_SURFACE(surf1Dread, surf1Dwrite, (int x), x, 0, 0)
CU2CL_SURFACE(surf2Dread, surf2Dwrite, (int x, int y), x, y, 0)
CU2CL_SURFACE(surf1DLayeredread, surf1DLayeredwrite, (int x, int layer), x, 0, layer)
CU2CL_SURFACE(surf2DLayeredread, surf2DLayeredwrite, (int x, int y, int layer), x, y, layer)

#undef CU2CL_SURFACE
#undef CU2CL_SPREAD
#undef CU2CL_STORING_FORM
