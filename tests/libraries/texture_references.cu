// Texture and surface references, which no current nvcc compiles. Each fetch must equal that of a texture object with
// the same settings, which texture_edges compares with the hardware.
#include "../conformance/core/support.h"

texture<float, 2, cudaReadModeElementType> image;
texture<uchar4, cudaTextureType2D, cudaReadModeNormalizedFloat> colours;
static texture<int2> pairs;
surface<void, 2> canvas;

__device__ float luminance(texture<uchar4, 2, cudaReadModeNormalizedFloat> from, float x) { return tex2D(from, x, 1.0f).y; }

__global__ void by_reference(float *out) {
    int i = threadIdx.x;
    out[i] = tex2D(image, i * 0.37f - 2, 0.8f);
    out[16 + i] = luminance(colours, i * 0.5f);
    out[32 + i] = tex1Dfetch(pairs, i).y;
}

__global__ void by_object(cudaTextureObject_t image, cudaTextureObject_t colours, const int2 *pairs, float *out) {
    int i = threadIdx.x;
    out[i] = tex2D<float>(image, i * 0.37f - 2, 0.8f);
    out[16 + i] = tex2D<float4>(colours, i * 0.5f, 1.0f).y;
    out[32 + i] = i < 10 ? pairs[i].y : 0;
}

__global__ void paint() { surf2Dwrite(threadIdx.x * 1.5f + threadIdx.y, canvas, threadIdx.x * 4, threadIdx.y); }

int main() {
    cudaArray *array;
    cudaMallocArray(&array, &image.channelDesc, 5, 3, cudaArraySurfaceLoadStore);
    cudaBindSurfaceToArray(canvas, array);
    paint<<<1, dim3(5, 3)>>>();
    int *numbers = device_random<int>(200, 0, 1 << 23);
    size_t offset = 1;
    cudaBindTextureToArray(image, array);
    cudaBindTexture2D(0, colours, numbers, 7, 3, 64);
    cudaBindTexture(&offset, pairs, numbers + 2, 80);

    cudaResourceDesc in_array = {cudaResourceTypeArray, {{array}}}, pitched = {cudaResourceTypePitch2D};
    pitched.res.pitch2D = {numbers, cudaCreateChannelDesc<uchar4>(), 7, 3, 64};
    float *got = device_zeros<float>(48), *wanted = device_zeros<float>(48);
    std::vector<float> before;
    for (int round = 0; round < 2; round++) {
        cudaTextureDesc desc = {{cudaAddressModeClamp, cudaAddressModeClamp}};
        cudaTextureObject_t first, second;
        desc.readMode = cudaReadModeNormalizedFloat;
        cudaCreateTextureObject(&second, &pitched, &desc, nullptr);
        desc.readMode = cudaReadModeElementType;
        // Settings count also when they change after the binding.
        if (round == 1) {
            image.filterMode = desc.filterMode = cudaFilterModeLinear;
            image.addressMode[0] = desc.addressMode[0] = cudaAddressModeMirror;
            image.normalized = desc.normalizedCoords = true;
        }
        cudaCreateTextureObject(&first, &in_array, &desc, nullptr);
        by_reference<<<1, 16>>>(got);
        by_object<<<1, 16>>>(first, second, (int2 *)(numbers + 2), wanted);
        const std::vector<float> fetched = download(got, 48);
        if (fetched != download(wanted, 48) || fetched == before || offset != 0) return printf("round %d differs\n", round);
        // Texel (3, 0), as it was painted.
        if (round == 0 && fetched[15] != 4.5f) return printf("the surface holds %g\n", fetched[15]);
        before = fetched;
    }
    cudaUnbindTexture(image);
    return finish();
}
