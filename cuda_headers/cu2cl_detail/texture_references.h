// Texture and surface references, which CUDA 12 removed. The translator includes this by itself in a file that declares
// one. A reference is a device variable that holds a texture object.
#pragma once

#ifdef __CU2CL__
#define CU2CL_REFERENCE(kind)
#else
// The ported host code has this part from <cu2cl/textures.h>.
#include "texture_object.h"

#define CU2CL_REFERENCE(kind) __attribute__((device_builtin_##kind##_type))

struct cu2clTextureReference {
    int normalized;
    cudaTextureFilterMode filterMode;
    cudaTextureAddressMode addressMode[3];
    cudaChannelFormatDesc channelDesc;
    cudaTextureReadMode readMode;
    cu2clTextureObject_t bound;
};

cudaError_t cudaBindTexture(size_t*, const cu2clTextureReference*, const void*, const cudaChannelFormatDesc*,
                            size_t = 0xffffffffU);
cudaError_t cudaBindTexture2D(size_t*, const cu2clTextureReference*, const void*, const cudaChannelFormatDesc*, size_t,
                              size_t, size_t);
cudaError_t cudaBindTextureToArray(const cu2clTextureReference*, cudaArray_const_t, const cudaChannelFormatDesc*);
cudaError_t cudaBindSurfaceToArray(const cu2clTextureReference*, cudaArray_const_t, const cudaChannelFormatDesc*);
cudaError_t cudaUnbindTexture(const cu2clTextureReference*);
#endif

typedef cu2clTextureReference textureReference;
typedef cu2clTextureReference surfaceReference;

template <class T, int Type = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct CU2CL_REFERENCE(texture) texture : textureReference {
    texture(int is_normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
            cudaTextureAddressMode address = cudaAddressModeClamp,
            cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
        : textureReference{is_normalized, filter, {address, address, address}, format, Mode, {}} {}
};

template <class T, int Type = cudaSurfaceType1D>
struct CU2CL_REFERENCE(surface) surface : surfaceReference {
    surface() : surfaceReference() {}
};

#undef CU2CL_REFERENCE

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* memory,
                                   const cudaChannelFormatDesc& format, size_t size = 0xffffffffU) {
    return cudaBindTexture(offset, &reference, memory, &format, size);
}

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* memory,
                                   size_t size = 0xffffffffU) {
    return cudaBindTexture(offset, &reference, memory, &reference.channelDesc, size);
}

inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* memory,
                                     const cudaChannelFormatDesc& format, size_t width, size_t height, size_t pitch) {
    return cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}

inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* memory,
                                     size_t width, size_t height, size_t pitch) {
    return cudaBindTexture2D(offset, &reference, memory, &reference.channelDesc, width, height, pitch);
}

inline cudaError_t cudaBindTextureToArray(const textureReference& reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format = {}) {
    return cudaBindTextureToArray(&reference, array, &format);
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format = {}) {
    return cudaBindSurfaceToArray(&reference, array, &format);
}

inline cudaError_t cudaUnbindTexture(const textureReference& reference) { return cudaUnbindTexture(&reference); }

inline cudaError_t cudaGetTextureReference(const textureReference** reference, const textureReference* symbol) {
    *reference = symbol;
    return cudaSuccess;
}

#ifndef __CU2CL__
#include "texture_reference_fetches.h"
#endif
