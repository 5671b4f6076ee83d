// Pointers to functions that pass through the host, through variables and through memory.
#include "../core/support.h"

typedef int (*Operation)(int, int);
__device__ int add(int a, int b) { return a + b; }
static __device__ int subtract(int a, int b) { return a - b; }
__host__ __device__ int multiply(int a, int b) { return a * b; }
template <class T> __device__ T smaller(T a, T b) { return a < b ? a : b; }
struct Bits { static __device__ int differ(int a, int b) { return a ^ b; } };
struct Step { char tag; Operation operation; int operand; };

__device__ Operation chosen = add;
__device__ Operation table[] = {add, subtract, multiply, smaller<int>, Bits::differ, nullptr};
__constant__ Step steps[2] = {{'m', multiply, 3}, {'s', &subtract, 4}};
__device__ void *untyped;

__global__ void remember(Operation *stored, int bias) {
    stored[0] = [](int a, int b) { return 10 * a + b; };
    stored[1] = table[bias];
    untyped = (void *)subtract;
}

__global__ void apply(Operation operation, Step step, const Operation *stored, int *out) {
    static const Operation fixed[] = {multiply, add};
    int t = threadIdx.x, *own = out + 7 * t;
    own[0] = operation(t, 5);
    own[1] = step.operation(t, step.operand);
    own[2] = table[t] ? table[t](t, 3) : -1;
    own[3] = steps[t % 2].operation(t, steps[t % 2].operand);
    own[4] = stored[t % 2](t, 2) + 1000 * (stored[1] == multiply);
    own[5] = chosen(t, 7) + ((Operation)untyped)(100, t);
    own[6] = fixed[t % 2](t, 9);
}

int main() {
    Operation on_host[6], first, *stored = device_zeros<Operation>(2);
    int *out = device_zeros<int>(42);
    cudaMemcpyFromSymbol(&first, chosen, sizeof first);
    cudaMemcpyFromSymbol(on_host, table, sizeof on_host);
    printf("same %d, different %d, null %d, on the host %d\n", first == on_host[0], first != on_host[1], !on_host[5],
           multiply(6, 7));
    for (int i = 1; i < 3; i++) {
        remember<<<1, 1>>>(stored, i);
        apply<<<1, 6>>>(on_host[i], Step{'x', on_host[i + 2], 2}, stored, out);
        list("results", out, 42);
        cudaMemcpyToSymbol(chosen, &on_host[4], sizeof first);
    }
    return finish();
}
