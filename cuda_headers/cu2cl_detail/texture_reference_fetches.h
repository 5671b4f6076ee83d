// Reads and writes through texture and surface references.
#pragma once

namespace cu2cl {
namespace textures {

template <class T, cudaTextureReadMode Mode, int Channels = channel_count<T>()>
struct Fetched {
    typedef T Type;
};

#define CU2CL_NORMALIZED(channels, Floats)                     \
    template <class T>                                         \
    struct Fetched<T, cudaReadModeNormalizedFloat, channels> { \
        typedef Floats Type;                                   \
    };
CU2CL_NORMALIZED(1, float)
CU2CL_NORMALIZED(2, float2)
CU2CL_NORMALIZED(4, float4)
#undef CU2CL_NORMALIZED

}  // namespace textures
}  // namespace cu2cl

#define CU2CL_FETCH(name)                                                                                     \
    template <class T, int Type, cudaTextureReadMode Mode, class... Where>                                    \
    __device__ typename cu2cl::textures::Fetched<T, Mode>::Type name(const texture<T, Type, Mode>& reference, \
                                                                     Where... where) {                        \
        const cu2clTextureView object(reference.bound);                                                       \
        return name<typename cu2cl::textures::Fetched<T, Mode>::Type>(object, where...);                      \
    }
CU2CL_FETCH(tex1Dfetch)
CU2CL_FETCH(tex1D)
CU2CL_FETCH(tex2D)
CU2CL_FETCH(tex3D)
CU2CL_FETCH(tex1DLayered)
CU2CL_FETCH(tex2DLayered)
CU2CL_FETCH(texCubemap)
CU2CL_FETCH(texCubemapLayered)
#undef CU2CL_FETCH

#define CU2CL_SURFACE(read, write)                                                          \
    template <class T, int Type, class... Where>                                            \
    __device__ T read(const surface<void, Type>& reference, Where... where) {               \
        const cu2clTextureView object(reference.bound);                                     \
        return read<T>(object, where...);                                                   \
    }                                                                                       \
    template <class T, int Type, class... Where>                                            \
    __device__ void read(T* result, const surface<void, Type>& reference, Where... where) { \
        *result = read<T>(reference, where...);                                             \
    }                                                                                       \
    template <class T, int Type, class... Where>                                            \
    __device__ void write(T value, const surface<void, Type>& reference, Where... where) {  \
        const cu2clTextureView object(reference.bound);                                     \
        write(value, object, where...);                                                     \
    }
CU2CL_SURFACE(surf1Dread, surf1Dwrite)
CU2CL_SURFACE(surf2Dread, surf2Dwrite)
CU2CL_SURFACE(surf3Dread, surf3Dwrite)
CU2CL_SURFACE(surf1DLayeredread, surf1DLayeredwrite)
CU2CL_SURFACE(surf2DLayeredread, surf2DLayeredwrite)
#undef CU2CL_SURFACE
