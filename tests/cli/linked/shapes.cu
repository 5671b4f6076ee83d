#include "shapes.cuh"

static __constant__ int weights[2];
__device__ int calls = 10;

__device__ Box::Box(int side) : width(side), height(side + 1) {}
__device__ int Box::area() const { return width * height; }

static __device__ int helper(int i) { return weights[i]; }

__device__ int weighted(const Box& box, int* scratch) {
    ++calls;
    *scratch = box.area() * helper(1);
    return *scratch + offset();
}

// No kernel calls it, so it stops nothing.
__device__ int factorial(int n) { return n ? n * factorial(n - 1) : 1; }

void set_weights() {
    const int values[2] = {2, 5};
    cudaMemcpyToSymbol(weights, values, sizeof values);
}
