#include "steps.cuh"

namespace {
struct Square : Step {
    __device__ int of(int x) const override { return x * x; }
};
}  // namespace

__device__ int twice(int (*f)(int), int x) { return f(f(x)); }
__device__ int odd_steps(int n) { return n == 1 ? 0 : 1 + even_steps(3 * n + 1); }
__global__ void make_step(Step** step) { *step = new Square; }
__global__ void add_thousand(int* x) { *x += 1000; }
