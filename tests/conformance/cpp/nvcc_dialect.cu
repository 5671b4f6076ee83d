// What nvcc accepts, and Clang by itself does not.
#include <type_traits>
#include "../core/support.h"

// The built-in variables are values of their types.
static_assert(std::is_same<decltype(threadIdx), const uint3>::value && std::is_same<decltype(gridDim), const dim3>::value, "");
struct Index { int x, y; __device__ Index(const uint3 &v) : x(v.x), y(v.y) {} };
__device__ int flat(Index i) { return i.y * 4 + i.x; }
template <class V> __device__ unsigned volume(V v) { return v.x * v.y * v.z; }
__device__ int kind(uint3) { return 1; }
__device__ int kind(dim3) { return 2; }
__device__ uint3 operator+(const uint3 &a, const uint3 &b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ unsigned larger(const unsigned &a, const unsigned &b) { return a > b ? a : b; }

__global__ void built_ins(int *out) {
    auto me = threadIdx;
    const dim3 &size = blockDim;
    const unsigned &row = threadIdx.y;
    const auto [blocks_x, blocks_y, blocks_z] = gridDim;
    dim3 mine = threadIdx;
    uint3 extent = blockDim;
    me.z += 3;
    int *own = out + 4 * (blockIdx.x * 8 + flat(threadIdx));
    own[0] = me.x + 10 * row + 100 * me.z + 1000 * size.y + 10000 * volume(blockDim);
    own[1] = kind(blockIdx) + 10 * kind(gridDim) + 100 * (threadIdx + blockIdx).x;
    own[2] = mine.x + 10 * extent.x + 100 * blocks_x + 1000 * blocks_y * blocks_z + 10000 * sizeof threadIdx;
    own[3] = larger(threadIdx.x, blockIdx.x) + 10 * (row ? threadIdx : blockIdx).x;
}

// Qualifiers on one declaration count for all.
struct Line {
    float a, b;
    __host__ __device__ float at(float x) const;
    __device__ int lane() const;
    int steep() const;
    friend Line operator-(const Line &);
};
float Line::at(float x) const { return a * x + b; }
int Line::lane() const { return threadIdx.x; }
__device__ int Line::steep() const { return a > 1; }
__host__ __device__ Line operator-(const Line &l) { return {-l.a, -l.b}; }
template <class T> struct Box { T value; __host__ __device__ T twice() const; };
template <class T> T Box<T>::twice() const { return 2 * value; }
__device__ int triple(int);
int triple(int x) { return 3 * x + threadIdx.x; }
int negated(int);
__host__ __device__ int negated(int x) { return -x; }
template <class T> __device__ T next(T x) { return x + 1; }
template <> float next<float>(float x) { return x + 2; }

// They may be there for the device alone.
#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
#define DEVICE __device__
#else
#define BOTH
#define DEVICE
#endif
struct Counter { int n; BOTH Counter(int start) : n(start) {} BOTH int up() { return ++n; } };
DEVICE int squared(int x) { return x * x; }

// A template may use a type that is completed before its first instance.
struct Later;
template <class T> __device__ T weighed(const Later *later, T x) { return later->weight * x; }
template <class T> __global__ void never_launched(const Later *later, T *out) { *out = later->weight + threadIdx.x; }
struct Later { int weight; };

__global__ void qualifiers(Line line, int *out) {
    const Later later{7};
    const int values[] = {(int)line.at(2), line.lane(), line.steep(), (int)(-line).b, Box<int>{21}.twice(), triple(2), negated(5),
                          next(1), (int)next(1.0f), Counter(8).up(), squared(9), weighed(&later, 6)};
    for (int i = 0; i < 12; i++) out[threadIdx.x * 12 + i] = values[i];
}

__global__ void count(int *out) {
    unsigned lane, width;
    asm("mov.u32 %0,%laneid;" : "=r"(lane));
    asm("{ .reg .pred %wide; setp.gt.u32 %wide, %1, 2; selp.u32 %0, 10, 0, %wide; }" : "=r"(width) : "r"(blockDim.x));
    atomicAdd(out, 1 + 1000 * (lane == 3) + 100000 * width / 10 * (threadIdx.x == 0));
}
#define GRID {1, 2}
#define LAUNCH(out) count<<<{3}, {2, 2}>>>(out)
template <int N> void launch(int *out) { count<<<{N, 1, 2}, 4>>>(out); }

int main() {
    int *out = device_zeros<int>(64), n = 2;
    built_ins<<<2, dim3(4, 2)>>>(out);
    list("built-in variables", out, 64);
    const Line line{3, 4};
    qualifiers<<<1, 2>>>(line, out);
    list("qualifiers", out, 24);
    printf("on the host: %g %g %d %d %d %d\n", line.at(2), (-line).a, Box<int>{4}.twice(), negated(3), Counter(1).up(), squared(4));

    int *counts = device_zeros<int>(5);
    count<<<{2, 3}, {4, 4, 2}>>>(counts);
    count<<<n, {(unsigned)n, 3}, 0, 0>>>(counts + 1);
    count<<<GRID, 5>>>(counts + 2);
    LAUNCH(counts + 3);
    launch<3>(counts + 4);
    list("braces", counts, 5);
    return finish();
}
