// A pointer to a function, an object, a recursion and a launch each cross to the other file.
#include <cstdio>

#include "steps.cuh"

static __device__ int grown(int x) { return 2 * x + 3; }
__device__ int even_steps(int n) { return n % 2 ? odd_steps(n) : 1 + even_steps(n / 2); }

__global__ void use(Step** step, int* out) {
    out[0] = twice(grown, 3);
    out[1] = (*step)->of(7);
    out[2] = even_steps(12);
    delete *step;
}

template <class F>
__global__ void with_word(const char* word, F f) {
    f(word[1]);
}

__global__ void parent(int* out) {
    // The host cannot name this instance, and the string is the parent's.
    with_word<<<1, 1>>>("a6", [=](char digit) { *out = digit - '0'; });
    add_thousand<<<1, 1>>>(out);
    cudaMemsetAsync(out + 1, 1, 2, 0);
}

int main() {
    Step** step;
    int* out;
    cudaMalloc(&step, sizeof *step);
    cudaMallocManaged(&out, 5 * sizeof *out);
    out[4] = 0;
    make_step<<<1, 1>>>(step);
    use<<<1, 1>>>(step, out);
    parent<<<1, 1>>>(out + 3);
    cudaDeviceSynchronize();
    printf("%d %d %d %d %d\n", out[0], out[1], out[2], out[3], out[4]);
}
