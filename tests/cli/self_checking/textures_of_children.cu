// A kernel gives texture objects to its children, as a parameter and in memory.
#include "check.h"

__global__ void fetch(cudaTextureObject_t texture, int index, int* out) { *out = tex1Dfetch<int>(texture, index); }
__global__ void look_up(const cudaTextureObject_t* texture, int* out) { *out = tex1Dfetch<int>(*texture, 2); }

__global__ void parent(cudaTextureObject_t texture, const cudaTextureObject_t* stored, int* out) {
    out[0] = tex1Dfetch<int>(texture, 0);
    fetch<<<1, 1>>>(texture, 1, out + 1);
    look_up<<<1, 1>>>(stored, out + 2);
}

int main() {
    const int values[] = {11, 22, 33};
    int *texels, *out, seen[3];
    cudaMalloc(&texels, sizeof values);
    cudaMalloc(&out, sizeof seen);
    cudaMemcpy(texels, values, sizeof values, cudaMemcpyHostToDevice);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {texels, cudaCreateChannelDesc<int>(), sizeof values};
    const cudaTextureDesc sampling{};
    cudaTextureObject_t texture, *stored;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    cudaMalloc(&stored, sizeof texture);
    cudaMemcpy(stored, &texture, sizeof texture, cudaMemcpyHostToDevice);

    parent<<<1, 1>>>(texture, stored, out);
    CHECK(cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(seen[0] == 11 && seen[1] == 22 && seen[2] == 33);
    return verdict();
}
