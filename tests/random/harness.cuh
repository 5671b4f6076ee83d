// The same program is built by nvcc, by cu2cl, and with -DREFERENCE as plain C++. All three must print the same.
#pragma once
#include "case.hpp"

#ifdef REFERENCE
#include "reference/cuda.hpp"
#else
#include <cuda_runtime.h>

// Marks each round of a loop that waits for another thread.
#define WAITING (void)0

void run_case(const Case &test) {
    if (test.needs_all_blocks_resident) {
        int each = 0, processors = 0;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, test.kernel, test.threads(), 0);
        cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
        if (each * processors < (int)test.blocks()) return (void)printf("k%u not resident\n", test.seed);
    }
    const size_t size = test.size(), bytes = size * sizeof(unsigned);
    unsigned *host = new unsigned[2 * size], *in, *out, *common;
    test.fill_input(host);
    cudaMalloc(&in, bytes), cudaMalloc(&out, bytes), cudaMalloc(&common, bytes);
    cudaMemcpy(in, host, bytes, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, bytes), cudaMemset(common, 0, bytes);
    const dim3 grid(test.grid[0], test.grid[1], test.grid[2]), block(test.block[0], test.block[1], test.block[2]);
    test.kernel<<<grid, block>>>(in, out, common, argument);
    cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(host + size, common, bytes, cudaMemcpyDeviceToHost);
    if (const cudaError_t error = cudaGetLastError()) {
        // The error may stick, so the remaining cases need a new process.
        fprintf(stderr, "k%u: %s\n", test.seed, cudaGetErrorString(error));
        exit(1);
    }
    test.print(host);
    cudaFree(in), cudaFree(out), cudaFree(common);
    delete[] host;
}
#endif

#include "helpers.cuh"
