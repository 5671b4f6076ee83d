// What C++ or OpenCL leaves open, and the GPU does one way: shifts by the width or more, the order of the two zeros,
// and a division by zero whose result is not used.
#include <climits>

#include "../core/support.h"

#define LOW_BITS(n) ((1u << (n)) - 1)
constexpr int word_bits = 32;

template <class T> __global__ void shifts(const T* values, const int* counts, T* out) {
    const int count = counts[threadIdx.x];
    T* own = out + 6 * threadIdx.x;
    own[0] = values[0] << count;
    own[1] = values[1] >> count;
    own[2] = values[0];
    own[2] <<= count;
    int next = 3;
    own[3] = values[1];
    own[next++] >>= count;
    own[next] = LOW_BITS(count);
    own[5] = values[1] >> (long long)count;
}

__device__ unsigned rotate(unsigned x, int count) { return x << count | x >> (word_bits - count); }

__global__ void counted_shifts(const unsigned* values, unsigned* out, int rounds) {
    unsigned sum = 0;
    for (int i = 0; i < rounds; i++) sum += values[0] >> i;
    out[0] = sum;
    for (int i = 0; i < word_bits; i++) sum += values[0] << i;
    out[1] = sum;
    out[2] = rotate(values[0], rounds - 40);
    out[3] = (1u << blockDim.x * rounds) - 1;
}

template <class T, class Bits> __global__ void zeros(const T* z, Bits* out) {
    const T results[] = {fmax(z[0], z[1]), fmax(z[1], z[0]), fmin(z[0], z[1]), fmin(z[1], z[0]), max(z[0], z[1]),
                         min(z[1], z[0]),  fmax(z[0], T(0)), fmin(z[0], T(0)), fmax(z[0], z[0]), fmin(z[2], z[0]),
                         fmax(z[1], z[2]), fmin(z[0], T(1)), (T)__saturatef(z[0]), tgamma(z[3]),  tgamma(z[3] - 1)};
    memcpy(out, results, sizeof results);
}

__global__ void divisions(const int* values, int* out) {
    const int quotient = values[0] / values[threadIdx.x + 1], rest = (long long)values[0] % values[threadIdx.x + 1];
    out[threadIdx.x] = quotient + rest;
}

template <class T> void try_shifts(const char* name, T positive, T top_bit_set) {
    const std::vector<int> counts{0, 7, 31, 32, 33, 63, 64, 65, 256, -1};
    T* out = device_zeros<T>(6 * counts.size());
    shifts<<<1, (unsigned)counts.size()>>>(upload(std::vector<T>{positive, top_bit_set}), upload(counts), out);
    list(name, out, 6 * counts.size());
}

int main() {
    try_shifts<int>("int", 5, -77);
    try_shifts<unsigned>("unsigned", 5, 0x80000077u);
    try_shifts<long long>("long long", 5, -77);
    try_shifts<unsigned long long>("unsigned long long", 5, 0x8000000000000077ull);
    try_shifts<short>("short", 5, -77);
    unsigned* sums = device_zeros<unsigned>(4);
    counted_shifts<<<1, 1>>>(upload(std::vector<unsigned>{0xdeadbeefu}), sums, 40);
    list("counted", sums, 4);

    int* floats = device_zeros<int>(15);
    zeros<<<1, 1>>>(upload(std::vector<float>{-0.0f, 0.0f, NAN, -200.5f}), floats);
    list("float zeros", floats, 15);
    long long* doubles = device_zeros<long long>(15);
    zeros<<<1, 1>>>(upload(std::vector<double>{-0.0, 0.0, NAN, -200.5}), doubles);
    list("double zeros", doubles, 15);

    int* quotients = device_zeros<int>(4);
    divisions<<<1, 4>>>(upload(std::vector<int>{INT_MIN, 7, -9, 0, -1}), quotients);
    list("beside a division by zero", quotients, 2);
    return finish();
}
