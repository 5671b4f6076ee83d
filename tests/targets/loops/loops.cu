// The rewrites of loops over threads change no result. With -DREFERENCE this is a host program that prints the same.
#include <climits>
#include <cstdio>
#include <vector>

using Numbers = std::vector<int>;
using Kernel = void (*)(int*, const int*, int, int);
constexpr int count = 4096, largeFloat = 0x4b800000;

#ifdef REFERENCE
#include "reference.hpp"
#else
#include "meetings.cuh"

int* onDevice(const Numbers& numbers) {
    int* copy = nullptr;
    cudaMalloc(&copy, count * sizeof(int));
    cudaMemcpy(copy, numbers.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    return copy;
}

template <class Launch>
void runOnDevice(Numbers& out, const Numbers* in, Launch launch) {
    int *deviceOut = onDevice(out), *deviceIn = in ? onDevice(*in) : deviceOut;
    launch(deviceOut, deviceIn);
    cudaMemcpy(out.data(), deviceOut, count * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(deviceOut);
    if (in) cudaFree(deviceIn);
}

void run(Kernel kernel, dim3 grid, dim3 block, Numbers& out, const Numbers* in, int n, int shift) {
    runOnDevice(out, in, [&](int* to, const int* from) { kernel<<<grid, block>>>(to, from, n, shift); });
}

void run(void (*kernel)(int*, const int*), Numbers& out, const Numbers& in) {
    runOnDevice(out, &in, [&](int* to, const int* from) { kernel<<<1, 64>>>(to, from); });
}
#endif

#include "kernels.cuh"

Numbers inputs() {
    Numbers in(count);
    for (int i = 0; i < count; i++) in[i] = (i * 7919 + 13) % 1009;
    return in;
}

unsigned checksum(const Numbers& numbers) {
    unsigned sum = 0;
    for (const int number : numbers) sum = (sum ^ sum >> 15) * 2654435761u + number;
    return sum;
}

// `inPlace` passes one buffer as both.
void show(const char* name, Kernel kernel, dim3 grid, dim3 block, bool inPlace = false) {
    const Numbers in = inputs();
    for (int n : {INT_MIN, -70, 0, 1, 5, 77, 129, 299, 300, 2500, INT_MAX - 50, INT_MAX}) {
        for (int shift : {INT_MIN, -100, -1, 0, 3, 141, INT_MAX - 100}) {
            Numbers out = inPlace ? in : Numbers(count, largeFloat);
            run(kernel, grid, block, out, inPlace ? nullptr : &in, n, shift);
            std::printf("%s(%d, %d): %08x\n", name, n, shift, checksum(out));
        }
    }
}

template <class Meeting>
void show(const char* name, Meeting kernel) {
    Numbers out(count);
    run(kernel, out, inputs());
    std::printf("%s: %08x\n", name, checksum(out));
}

#define SHOW(name, ...) show(#name, name, __VA_ARGS__)
#define SHOW_MEETING(name) show(#name, name)

int main() {
    SHOW(below, 3, 100);
    SHOW(below, 3, 100, true);
    SHOW(belowUnsigned, 3, 100);
    SHOW(belowWide, 3, 100);
    SHOW(acts, 3, 100);
    SHOW(wraps, 3, 100);
    SHOW(wrapsToNegative, 3, 100);
    SHOW(everyNth, 3, 100);
    SHOW(commonValues, 3, 100);
    SHOW(clamps, 3, 100);
    SHOW(plane, dim3(3, 2), dim3(20, 3));
    SHOW(rows, 3, 100);
    SHOW(unsignedRows, 3, 100);
    SHOW(strides, 7, 100);
    SHOW(stridesWrap, 3, 100);
    SHOW(stridesWide, 3, 100);
    SHOW(taps, 11, 100);
    SHOW(widths, 3, 100);
    SHOW(counts, 3, 100);
    SHOW(least, 3, 100);
    SHOW(addsFloats, 3, 100);
    SHOW_MEETING(halving);
    SHOW_MEETING(someLanes);
    SHOW_MEETING(allLanes);
    SHOW_MEETING(sharedAtomics);
}
