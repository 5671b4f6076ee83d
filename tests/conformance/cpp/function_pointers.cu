// Functions chosen at run time, inside device code.
#include "../core/support.h"

typedef int (*Operation)(int, int);
__device__ int add(int a, int b) { return a + b; }
__device__ int larger(int a, int b) noexcept { return a > b ? a : b; }
template <int Shift> __device__ int mixed(int a, int b) { return (a << Shift) ^ b; }
__device__ void clear(int &v) { v = 0; }
__device__ void negate(int &v) { v = -v; }
struct Step { char tag; Operation operation; };

template <class F> __device__ int fold(const int *v, int n, F &&f) {
    int total = v[0];
    for (int i = 1; i < n; i++) total = f(total, v[i]);
    return total;
}

__device__ Operation choose(int k) { return k % 2 ? &mixed<1> : k % 3 ? mixed<2> : nullptr; }

__global__ void apply(const int *in, int *out) {
    int t = threadIdx.x;
    Operation table[] = {add, larger, choose(t)};
    Step step{'s', table[t % 3]};
    out[t] = step.operation ? (*step.operation)(in[t], t) : -1;
    out[16 + t] = fold(in, t + 1, larger) + 100 * fold(in, t + 1, table[t % 2]) + (step.operation == add);
    void (*change)(int &) = t % 4 ? negate : clear;
    change(out[16 + t]);
}

int main() {
    int *out = device_zeros<int>(32);
    apply<<<1, 16>>>(device_random<int>(16, 0, 40), out);
    list("results", out, 32);
    return finish();
}
