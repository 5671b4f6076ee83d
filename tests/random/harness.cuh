// Runs the kernels that `generate` wrote, on the device and, as plain C++ with a fiber for each thread, on the host.
#pragma once
#include <ucontext.h>
#include <cmath>
#include <cstdio>
#include <vector>
#include <cuda_runtime.h>

constexpr int threads = 24, blocks = 2, words = 4;
using Kernel = void (*)(const unsigned *, unsigned *, int);

namespace host {

inline struct { unsigned x; } threadIdx, blockIdx;
inline ucontext_t scheduler, fibers[threads];
inline bool finished[threads];
inline int votes[2], round_number;
inline Kernel running;
inline const unsigned *input;
inline unsigned *output;
inline int argument;

inline void barrier() { swapcontext(&fibers[threadIdx.x], &scheduler); }

inline int barrier_count(int vote) {
    int &tally = votes[round_number % 2];
    tally += vote != 0;
    barrier();
    const int count = tally;
    barrier();
    return count;
}

inline void run_block() {
    static std::vector<char> stacks(threads << 17);
    for (int t = 0; t < threads; t++) {
        finished[t] = false;
        getcontext(&fibers[t]);
        fibers[t].uc_stack = {&stacks[t << 17], 0, 1 << 17};
        fibers[t].uc_link = &scheduler;
        makecontext(&fibers[t], [] { running(input, output, argument), finished[threadIdx.x] = true; }, 0);
    }
    // In each round, every thread that is left runs to its next barrier.
    for (bool any = true; any; round_number++) {
        any = false;
        votes[round_number % 2] = 0;
        for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++) {
            if (!finished[threadIdx.x]) any = true, swapcontext(&scheduler, &fibers[threadIdx.x]);
        }
    }
}

}  // namespace host

// Returns 1 if the two sides differ.
inline int compare(const char *name, Kernel on_device, Kernel on_host, unsigned seed) {
    constexpr int count = blocks * threads * words;
    std::vector<unsigned> in(count), wanted(count), got(count);
    for (unsigned &word : in) seed = seed * 1664525u + 1013904223u, word = (int)seed >> (seed >> 8) % 32;
    unsigned *memory;
    cudaMalloc(&memory, 2 * sizeof(unsigned) * count);
    cudaMemcpy(memory, in.data(), sizeof(unsigned) * count, cudaMemcpyHostToDevice);
    cudaMemset(memory + count, 0, sizeof(unsigned) * count);
    on_device<<<blocks, threads>>>(memory, memory + count, 3);
    const bool ran = cudaGetLastError() == cudaSuccess;
    cudaMemcpy(got.data(), memory + count, sizeof(unsigned) * count, cudaMemcpyDeviceToHost);
    cudaFree(memory);

    host::running = on_host, host::input = in.data(), host::output = wanted.data(), host::argument = 3;
    for (host::blockIdx.x = 0; host::blockIdx.x < blocks; host::blockIdx.x++) host::run_block();
    if (ran && got == wanted) return 0;
    printf("%s %s\n", name, ran ? "differs" : "does not run");
    return 1;
}
