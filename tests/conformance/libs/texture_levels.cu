// Mipmaps and cubemaps, and texture objects as the integers that they are.
#include <type_traits>
#include "../core/support.h"

static_assert(std::is_same<cudaTextureObject_t, unsigned long long>::value && sizeof(cudaSurfaceObject_t) == 8, "");
const int n = 256;
enum Fetch { lod_1d, lod_2d, lod_3d, lod_layered, plain_2d, grad_2d, cube, cube_layered, cube_lod };

template <Fetch How> __global__ void sample(cudaTextureObject_t texture, const float4 *points, float *out) {
    const float4 p = points[threadIdx.x];
    const int layer = threadIdx.x % 2;
    const float step = 1.0f / (1 << threadIdx.x % 6);
    float &value = out[threadIdx.x];
    if constexpr (How == lod_1d) value = tex1DLod<float>(texture, p.x, p.w);
    if constexpr (How == lod_2d) value = tex2DLod<float>(texture, p.x, p.y, p.w);
    if constexpr (How == lod_3d) value = tex3DLod<float>(texture, p.x, p.y, p.z, p.w);
    if constexpr (How == lod_layered) tex2DLayeredLod(&value, texture, p.x, p.y, layer, p.w);
    if constexpr (How == plain_2d) value = tex2D<float>(texture, p.x, p.y);
    if constexpr (How == grad_2d) value = tex2DGrad<float>(texture, p.x, p.y, make_float2(step, 0), make_float2(0, step / 4));
    if constexpr (How == cube) value = texCubemap<float>(texture, p.x, p.y, p.z);
    if constexpr (How == cube_layered) value = texCubemapLayered<float>(texture, p.x, p.y, p.z, layer);
    if constexpr (How == cube_lod) value = texCubemapLod<float>(texture, p.x, p.y, p.z, p.w);
}

void fill(cudaArray_t array) {
    cudaExtent size;
    cudaArrayGetInfo(nullptr, &size, nullptr, array);
    size.height += size.height == 0, size.depth += size.depth == 0;
    std::vector<float> texels(size.width * size.height * size.depth);
    for (float &texel : texels) texel = rnd(256);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), size.width * 4, size.width, size.height);
    copy.dstArray = array, copy.extent = size, copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
}

const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();

cudaResourceDesc mipmap(cudaExtent extent, int levels, unsigned flags) {
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, levels, flags);
    printf("levels:");
    cudaArray_t level;
    for (int i = 0; cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i) == cudaSuccess; i++) {
        cudaArrayGetInfo(nullptr, &extent, nullptr, level);
        printf(" %zux%zux%zu", extent.width, extent.height, extent.depth);
        fill(level);
    }
    printf(", then error %d\n", (int)cudaGetLastError());
    return resource;
}

cudaResourceDesc faces(int layers) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, {4, 4, 6u * layers},
                      cudaArrayCubemap | cudaArraySurfaceLoadStore | (layers > 1 ? cudaArrayLayered : 0));
    fill(resource.res.array.array);
    return resource;
}

float4 *places, *directions;
float *out;

template <Fetch How> void show(const char *name, cudaResourceDesc resource, cudaTextureDesc sampling) {
    for (int filters = 0; filters < (resource.resType == cudaResourceTypeArray ? 2 : 4); filters++) {
        sampling.filterMode = cudaTextureFilterMode(filters & 1), sampling.mipmapFilterMode = cudaTextureFilterMode(filters >> 1);
        unsigned long long texture = 0;
        cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
        sample<How><<<1, n>>>(texture, How >= cube ? directions : places, out);
        printf("%s, filters %d", name, filters), report("", out, n);
        cudaDestroyTextureObject(texture);
    }
}

struct Material { int id; unsigned long long image; };
__device__ unsigned long long stored;

__global__ void as_integers(Material material, const unsigned long long *listed, cudaTextureObject_t absent, float *out) {
    const int i = threadIdx.x;
    out[i] = tex1Dfetch<float>((cudaTextureObject_t)material.image, i) + 10 * tex1Dfetch<float>(listed[i % 2], i) +
             100 * tex1Dfetch<float>(stored, 1) + 1000 * (absent ? tex1Dfetch<float>(absent, 0) : material.image == listed[0]);
}

__global__ void mark_faces(cudaSurfaceObject_t surface, float *out) {
    out[threadIdx.x] = surfCubemapread<float>(surface, 4, 2, threadIdx.x);
    surfCubemapwrite(-1.0f - threadIdx.x, surface, 8, 1, threadIdx.x);
}

int main() {
    std::vector<float4> points(n);
    for (float4 &p : points) p = {rnd(160) / 128.0f - 0.125f, rnd(160) / 128.0f - 0.125f, rnd(128) / 128.0f, rnd(88) / 16.0f - 0.5f};
    places = upload(points);
    for (float4 &p : points) {
        float *axes = &p.x;
        for (int i = 0; i < 3; i++) axes[i] = rnd(33) / 8.0f - 2;
        axes[rnd(3)] = rnd(2) ? 2 : -2;
    }
    directions = upload(points);
    out = device_zeros<float>(n);

    cudaTextureDesc sampling = {{cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeClamp}};
    sampling.normalizedCoords = 1, sampling.maxMipmapLevelClamp = 9;
    const cudaResourceDesc plane = mipmap({16, 16, 0}, 9, 0);
    show<lod_1d>("1D", mipmap({21, 0, 0}, 4, 0), sampling);
    show<lod_2d>("2D", plane, sampling);
    show<lod_3d>("3D", mipmap({8, 4, 5}, 4, 0), sampling);
    show<lod_layered>("layered", mipmap({8, 6, 2}, 3, cudaArrayLayered), sampling);
    show<grad_2d>("gradients", plane, sampling);
    cudaTextureDesc limited = sampling;
    limited.minMipmapLevelClamp = 1, limited.maxMipmapLevelClamp = 2.5f, limited.mipmapLevelBias = 0.25f;
    show<lod_2d>("limited", plane, limited);
    show<plain_2d>("no level", plane, limited);
    printf("free: %d\n", (int)cudaFreeMipmappedArray(plane.res.mipmap.mipmap));

    const cudaResourceDesc box = faces(1);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &box);
    mark_faces<<<1, 6>>>(surface, out);
    list("faces", out, 6);
    show<cube>("cube, wrapped", box, sampling);
    sampling.addressMode[0] = cudaAddressModeClamp;
    show<cube_layered>("cubes", faces(2), sampling);
    show<cube_lod>("cube with levels", mipmap({8, 8, 6}, 4, cudaArrayCubemap), sampling);
    sampling.seamlessCubemap = 1;
    show<cube>("seamless", box, sampling);
    cudaArray_t array;
    printf("no cube: %d", (int)cudaMalloc3DArray(&array, &format, {4, 5, 6}, cudaArrayCubemap));
    printf(" %d\n", (int)cudaMalloc3DArray(&array, &format, {4, 4, 12}, cudaArrayCubemap));
    cudaGetLastError();

    std::vector<unsigned long long> objects(2);
    for (unsigned long long &object : objects) {
        cudaResourceDesc row = {cudaResourceTypeLinear};
        row.res.linear = {device_random<float>(4, 1, 9), format, 16};
        const cudaTextureDesc plain = {};
        cudaCreateTextureObject(&object, &row, &plain, nullptr);
    }
    cudaMemcpyToSymbol(stored, &objects[1], 8);
    as_integers<<<1, 4>>>({1, objects[0]}, upload(objects), 0, out);
    list("integers", out, 4);

    // A graph's node takes the object by its address, as eight bytes.
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &box, &sampling, nullptr);
    void *arguments[] = {&texture, &directions, &out};
    const cudaKernelNodeParams launch = {(void *)sample<cube>, 1, 8, 0, arguments};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, 0);
    list("in a graph", out, 8);
    return finish();
}
