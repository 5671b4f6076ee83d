// An instance of a function template as a template argument of a kernel, and of its argument's type.
#include "check.h"

namespace {

template <int factor>
__device__ int times(int value) {
    return factor * value;
}

template <int (*step)(int)>
struct Twice {
    __device__ int operator()(int value) const { return step(step(value)); }
};

template <int (*step)(int)>
__global__ void apply(int* value) {
    *value = step(*value);
}

template <class Step>
__global__ void call(int* value, Step step) {
    *value = step(*value);
}

}  // namespace

int main() {
    int* value = nullptr;
    cudaMallocManaged(&value, sizeof(int));
    *value = 1;
    apply<times<2>><<<1, 1>>>(value);
    apply<times<3>><<<1, 1>>>(value);
    call<<<1, 1>>>(value, Twice<times<5>>());
    cudaDeviceSynchronize();
    CHECK(*value == 150);
    return verdict();
}
