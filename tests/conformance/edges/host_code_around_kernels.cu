// flags: --extended-lambda
// What is left for the host when device code goes: directives inside it, and names that its template arguments need.
#include "../core/support.h"

#define WITH_GAIN 1
#if WITH_GAIN
__device__ int scaled(int v, int gain) {
#else
__device__ int scaled(int v) {
    const int gain = 1;
#endif
    return v * gain;
}

#if !WITH_GAIN
__global__ void ramp(int *p) {
    const int gain = 1;
#elif WITH_GAIN == 1
__global__ void ramp(int *p, int gain) {
#else /* a comment
         of two lines */
__global__ void ramp(float *p, int gain) {
#endif
#define STEP \
    7
#ifdef STEP
#undef WITH_GAIN
#else
#define NEVER
#endif
#pragma push_macro("STEP")
#undef STEP
#define STEP 100
    const char *text = R"(
#endif
)";
#pragma unroll
    for (int i = 0; i < 2; i++) p[threadIdx.x] += scaled(threadIdx.x, gain) + text[1];
#ifdef NEVER
}
#else
    p[threadIdx.x] += STEP;
}
#endif
#pragma pop_macro("STEP")

namespace {
__device__ int twice(int v) { return 2 * v; }
enum class Mode : short { Low, High };
enum Plain { One = 1, Two = 2 };
template <class T> struct Box { T value; __device__ T next() const { return value + 1; } };
namespace inner {
template <class T> __device__ T thrice(T v) { return 3 * v; }
}
}
static __device__ int negated(int v) { return -v; }
template <int (*F)(int)> struct Call { __device__ int operator()(int v) const { return F(v); } };

template <int (*F)(int)> __global__ void apply(int *p) { p[threadIdx.x] = F(p[threadIdx.x]); }
template <class F> __global__ void with(int *p, F f) { p[threadIdx.x] = f(p[threadIdx.x]); }
template <Mode M, Plain P, char C> __global__ void by_value(int *p) { p[threadIdx.x] += int(M) + P + C; }
template <template <class> class B> __global__ void boxed(int *p) { p[threadIdx.x] = B<int>{p[threadIdx.x]}.next(); }

template <class T> extern __shared__ T pool[];
template <class T> __device__ T offset;
template <class T, int N> __constant__ T table[N];
extern "C" __shared__ int bytes[];
__shared__ struct Pair { int a, b; } pair;
__shared__ int first[4], second[8];

template <class T> __global__ void reverse(int *p) {
    pool<T>[threadIdx.x] = p[threadIdx.x];
    __syncthreads();
    p[threadIdx.x] = pool<T>[3 - threadIdx.x] + offset<T> + table<T, 2>[1];
}

int main() {
    int *p = device_zeros<int>(4);
    ramp<<<1, 4>>>(p, 5);
    list("ramp", p, 4);
#if defined(WITH_GAIN) || defined(NEVER)
    printf("a directive in the kernel was lost\n");
#endif
    printf("STEP %d, sizes %zu %zu\n", STEP, sizeof(Pair), sizeof second);

    apply<twice><<<1, 4>>>(p);
    apply<negated><<<1, 4>>>(p);
    apply<inner::thrice<int>><<<1, 4>>>(p);
    list("functions", p, 4);
    with<<<1, 4>>>(p, Call<twice>());
    by_value<Mode::High, One, '\''><<<1, 4>>>(p);
    by_value<Mode::Low, Two, '\n'><<<1, 4>>>(p);
    boxed<Box><<<1, 4>>>(p);
    list("others", p, 4);
    with<<<1, 4>>>(p, [] __device__(int v) {
#define FROM_LAMBDA 11
        return v + FROM_LAMBDA;
    });
    printf("FROM_LAMBDA %d\n", FROM_LAMBDA);

    const float one = 1, pair_of[2] = {10, 20};
    cudaMemcpyToSymbol(offset<float>, &one, sizeof one);
    cudaMemcpyToSymbol(table<float, 2>, pair_of, sizeof pair_of);
    reverse<float><<<1, 4, 16>>>(p);
    list("variable templates", p, 4);
    reverse<long long><<<1, 4, 32>>>(p);
    list("variable templates", p, 4);
    return finish();
}
