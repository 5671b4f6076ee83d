// Each integer operation that a compiler may give to a vector unit, on elements of each width, against the host.
#include <random>
#include <typeinfo>
#include <utility>

#include "check.h"

constexpr int count = 1500, operations = 24;

template <class T>
__host__ __device__ T apply(int operation, T a, T b) {
    const unsigned x = a, y = b;
    const T smaller = a < b ? a : b, larger = a < b ? b : a;
    switch (operation) {
    case 0: return a / 3;
    case 1: return a / 7;
    case 2: return a % 10;
    case 3: return a / 8;
    case 4: return a % 2001;
    case 5: return (x * 2654435761U >> 9) % 2001;
    case 6: return (x + y) / 255;
    case 7: return x * y;
    case 8: return x * y >> 8;
    case 9: return int(x * y) >> 15;
    case 10: return x * y >> 16;
    case 11: return x << (y & 31);
    case 12: return a >> (y & 31);
    case 13: return x >> (y & 7);
    case 14: return unsigned(larger) - unsigned(smaller);
    case 15: return a < 0 ? 0 - x : x;
    case 16: return (x + y + 1) >> 1;
    case 17: return int(x + y) >> 1;
    case 18: return T(x + y) < a ? T(~0U) : T(x + y);
    case 19: return a > b ? x - y : 0;
    case 20: return int(x + y) > 100 ? 100 : int(x + y) < -128 ? -128 : int(x + y);
    case 21: return x << 5 | y >> 27;
    case 22: return (x * 77 + y * 150 + 128) >> 8;
    default: return (a == b) + 2 * (a >= b) + 4 * (x < y) + (x ^ ~y) * 8;
    }
}

template <class T, int operation>
__global__ void applyToAll(T* out, const T* a, const T* b, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = apply(operation, a[i], b[i]);
}

template <class T, int... operation>
void check_all(std::integer_sequence<int, operation...>) {
    T* out = nullptr;
    CHECK(cudaMallocManaged(&out, count * sizeof(T)) == cudaSuccess);
    T *a = nullptr, *b = nullptr;
    cudaMallocManaged(&a, count * sizeof(T));
    cudaMallocManaged(&b, count * sizeof(T));
    std::mt19937 random;
    for (int i = 0; i < count; ++i) a[i] = random() >> (i % 4 * 8), b[i] = i % 9 == 0 ? a[i] : random();
    int at = 0;
    for (const auto kernel : {applyToAll<T, operation>...}) {
        kernel<<<(count + 255) / 256, 256>>>(out, a, b, count);
        cudaDeviceSynchronize();
        int wrong = 0;
        for (int i = 0; i < count; ++i) wrong += out[i] != apply(at, a[i], b[i]);
        if (wrong != 0) printf("operation %d on %s\n", at, typeid(T).name());
        CHECK(wrong == 0);
        ++at;
    }
}

// With a constant length, a compiler works on the bits of one mask.
template <class T, int length>
__host__ __device__ int rank_of(const T* keys, int own) {
    int rank = 0, any = 0, all = 1;
    for (int j = 0; j < length; ++j) rank += keys[j] < keys[own] || (keys[j] == keys[own] && j < own);
    for (int j = 0; j < length; ++j) any |= keys[j] == T(own);
    for (int j = 0; j < length; ++j) all &= keys[j] != T(own + 1);
    return 4 * rank + 2 * any + all;
}

template <class T, int length>
__global__ void rankAll(int* out, const T* keys) {
    out[threadIdx.x * 7 % 128] = rank_of<T, length>(keys, threadIdx.x);
}

template <class T, int length>
void check_ranks() {
    int* out = nullptr;
    T* keys = nullptr;
    cudaMallocManaged(&out, 128 * sizeof(int));
    cudaMallocManaged(&keys, 256 * sizeof(T));
    std::mt19937 random;
    for (int i = 0; i < 256; ++i) keys[i] = random() % 100;
    rankAll<T, length><<<1, 128>>>(out, keys);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int own = 0; own < 128; ++own) wrong += out[own * 7 % 128] != rank_of<T, length>(keys, own);
    if (wrong != 0) printf("%d keys of %s\n", length, typeid(T).name());
    CHECK(wrong == 0);
}

template <class... T>
void check_types() {
    ((check_ranks<T, 32>(), check_ranks<T, 50>(), check_ranks<T, 128>(), check_ranks<T, 200>()), ...);
    (check_all<T>(std::make_integer_sequence<int, operations>()), ...);
}

int main() {
    check_types<signed char, unsigned char, short, unsigned short, int, unsigned>();
    return verdict();
}
