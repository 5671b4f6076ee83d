// A launch reads what a texture reference was bound to when it was made, however long its stream is busy.
#include "check.h"

texture<int> source;

__global__ void dawdle(unsigned* sink) {
    for (int i = 0; i < 100000000; ++i) *sink = *sink * *sink + 12345;
}
__global__ void fetch(int* out) { *out = tex1Dfetch(source, 0); }

int main() {
    const int values[] = {11, 22};
    int *texels[2], *out, seen[3];
    for (int i = 0; i < 2; ++i) {
        cudaMalloc(&texels[i], sizeof(int));
        cudaMemcpy(texels[i], &values[i], sizeof(int), cudaMemcpyHostToDevice);
    }
    unsigned* sink;
    cudaMalloc(&sink, sizeof *sink);
    cudaMalloc(&out, sizeof seen);
    cudaStream_t busy, idle;
    cudaStreamCreate(&busy);
    cudaStreamCreate(&idle);
    cudaBindTexture(nullptr, source, texels[1]);
    fetch<<<1, 1>>>(out);
    cudaDeviceSynchronize();

    dawdle<<<1, 1, 0, busy>>>(sink);
    cudaBindTexture(nullptr, source, texels[0]);
    fetch<<<1, 1, 0, busy>>>(out);
    fetch<<<1, 1, 0, idle>>>(out + 1);
    cudaBindTexture(nullptr, source, texels[1]);
    fetch<<<1, 1, 0, idle>>>(out + 2);
    cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost);
    CHECK(seen[0] == 11 && seen[1] == 11 && seen[2] == 22);
    return verdict();
}
