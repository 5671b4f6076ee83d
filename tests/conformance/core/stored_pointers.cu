// Pointers that kernels store and the host reads and uses; pointer variables in __device__ and __constant__ memory.
#include <cstdint>
#include "support.h"

struct Span {
    int *first, *last;
    short id;
};

struct Settings {
    char scale;
    const int *weights;
    float3 offset;
    Span spans[2];
};

__constant__ Settings settings;
__constant__ struct { int key; double value; } lookup[3] = {{4, 0.5}, {9, -8}};
__device__ int pool[16] = {1, 2, 3, 5, 8, 13};
__device__ int *cursor = pool + 2;
__device__ int *current, *previous;

__global__ void split(int *a, int *b, Span *spans, int **largest, uintptr_t *numbers) {
    int t = threadIdx.x, *base = t % 2 ? b : a;
    Span span = {base + 4 * t, base + 4 * t + 4, (short)t};
    if (t == 5) span.first = span.last = nullptr;
    spans[t] = span;
    int *best = nullptr;
    for (int *p = span.first; p < span.last; p++)
        if (!best || *p > *best) best = p;
    largest[t] = best;
    numbers[t] = (uintptr_t)best;
}

__global__ void follow(Span *spans, int **largest, const uintptr_t *numbers, int *out) {
    int t = threadIdx.x;
    if (largest[t] == nullptr) return;
    *largest[t] += 1000;
    out[t] = (largest[t] - spans[t].first) + 10 * *(int *)numbers[t] + numbers[t] % 16 / 4 * 100000;
}

__global__ void step() {
    int t = threadIdx.x;
    const Span *span = &settings.spans[t % 2];
    current[t] = previous[t] * settings.scale + settings.weights[t] + span->first[t / 2] + (int)settings.offset.y +
                 (int)(lookup[t % 3].key * lookup[t % 3].value) + cursor[t % 4];
    __syncthreads();
    if (t == 0) {
        int *old = current;
        current = previous;
        previous = old;
        *++cursor += 20;
    }
}

int main() {
    int *a = device_random<int>(32, 0, 99), *b = device_random<int>(32, 0, 99), *out = device_zeros<int>(8);
    Span *spans = device_zeros<Span>(8);
    int **largest = device_zeros<int *>(8);
    uintptr_t *numbers = device_zeros<uintptr_t>(8);
    split<<<1, 8>>>(a, b, spans, largest, numbers);
    std::vector<Span> seen = download(spans, 8);
    std::vector<int *> best = download(largest, 8);
    std::vector<uintptr_t> as_numbers = download(numbers, 8);
    for (int t = 0; t < 8; t++) {
        int *base = t % 2 ? b : a;
        if (!best[t]) printf("span %d is empty: %d\n", seen[t].id, seen[t].first == nullptr && as_numbers[t] == 0);
        else printf("span %d: %td to %td, largest at %td is %d, same as a number %d\n", seen[t].id, seen[t].first - base,
                    seen[t].last - base, best[t] - base, download(best[t], 1)[0], as_numbers[t] == (uintptr_t)best[t]);
    }
    // The stored pointers are copied elsewhere, and an unrelated allocation comes and goes, before they are used.
    int **copy = device_zeros<int *>(8);
    cudaMemcpy(copy, largest, 8 * sizeof(int *), cudaMemcpyDeviceToDevice);
    cudaFree(largest);
    cudaFree(device_zeros<char>(100000));
    follow<<<1, 8>>>(spans, copy, numbers, out);
    list("followed", out, 8);
    report("a", a, 32);

    Settings s = {3, b + 7, {0, 11, 0}, {seen[2], seen[3]}};
    int *ping = device_random<int>(8, 0, 9), *pong = device_zeros<int>(8), *now, *in_pool, *pool_start;
    cudaMemcpyToSymbol(settings, &s, sizeof s);
    cudaMemcpyToSymbol(previous, &ping, sizeof ping);
    cudaMemcpyToSymbol(current, &pong, sizeof pong);
    for (int k = 0; k < 3; k++) step<<<1, 8>>>();
    cudaMemcpyFromSymbol(&now, previous, sizeof now);
    cudaMemcpyFromSymbol(&in_pool, cursor, sizeof in_pool);
    cudaGetSymbolAddress((void **)&pool_start, pool);
    printf("newest is pong %d, cursor at %td\n", now == pong, in_pool - pool_start);
    list("newest", now, 8);
    list("pool", pool_start, 8);
    return finish();
}
