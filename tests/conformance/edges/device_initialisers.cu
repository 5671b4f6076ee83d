// Variables start with what the device's side of the source says, and the program sees the architecture that this is for.
// flags: -arch=sm_90
#include "../core/support.h"

#if __CUDA_ARCH__ >= 700
#define ITEMS 8
#else
#define ITEMS 4
#endif

struct Base { short low; };
struct Packed : Base {
    unsigned a : 3, b : 9;
    int negative : 5;
    union { float real; int bits; } either;
};
struct Colour { const char* name; int value; };
struct Node { const Node* next; int value; };

__host__ __device__ constexpr int side() {
#ifdef __CUDA_ARCH__
    return 1;
#else
    return 2;
#endif
}

__device__ const int primes[] = {2, 3, 5, 7};
__device__ constexpr const char* months[] = {"January", "February"};

__constant__ int items = ITEMS;
__device__ double weights[300] = {side(), ITEMS / 3.0};
__device__ Packed packed = {{ITEMS}, 5, 300 + side(), -ITEMS, {2.0f * side()}};
__managed__ int turns[2] = {side(), ITEMS};
__device__ const char* names[] = {"red", "green", nullptr};
__constant__ Colour colours[] = {{"cyan", side()}, {"magenta" + 2, 6}};
__constant__ const char* const greeting = "hello";
__device__ const int* some_prime = primes + 2;
__device__ int plain[3] = {10, 20, 30};
__device__ int* into_plain = plain + side();
__device__ Node last = {nullptr, side()};
__device__ Node chain[2] = {{nullptr, 8}, {&last, 9}};
__device__ const char* some_name = "blue";
__device__ int* past_two = plain + 2;

__device__ char letter(int word, int at) {
    static const char* words[] = {"one", "two"};
    return words[word][at];
}

__global__ void read(int* out, int one) {
    const int values[] = {items,           (int)(weights[0] * 10), (int)(weights[one] * 30), (int)weights[299],
                          packed.low,      (int)packed.a,          (int)packed.b,            packed.negative,
                          packed.either.bits, turns[0],            turns[one],               names[one][1],
                          names[2 * one] == nullptr, colours[0].value, colours[one].name[0],   greeting[one],
                          *some_prime,     *into_plain,            chain[one].next->value,  some_name[one],
                          *past_two, letter(one, 2),        months[one][0],           ITEMS};
    for (int i = 0; i < 24; i++) out[i] = values[i];
    printf("%s and %s\n", names[one - 1], colours[0].name);
}

__global__ void architecture(int* out) {
#ifdef __CUDA_ARCH__
    *out = __CUDA_ARCH__;
#endif
}

int main() {
    int* out = device_zeros<int>(24);
    printf("before any launch: %d %d\n", turns[0], turns[1]);
    read<<<1, 1>>>(out, 1);
    cudaDeviceSynchronize();
    list("values", out, 24);
    int copied = 0;
    cudaMemcpyFromSymbol(&copied, items, sizeof copied);
    printf("copied: %d\n", copied);

    architecture<<<1, 1>>>(out);
    list("__CUDA_ARCH__", out, 1);
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    int major = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
    cudaFuncAttributes kernel;
    cudaFuncGetAttributes(&kernel, read);
    printf("device at least 9.0: %d %d; ptxVersion %d\n", device.major >= 9, major >= 9, kernel.ptxVersion);
    return finish();
}
