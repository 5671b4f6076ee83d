// Host helpers shared by conformance programs.
#pragma once
#include <cstdio>
#include <cstring>
#include <vector>
#include <cuda_runtime.h>

inline int rnd(int n) {
    static unsigned seed = 4177;
    return ((seed = seed * 1664525u + 1013904223u) >> 8) % n;
}

template <class T> T *upload(const std::vector<T> &h) {
    T *d;
    cudaMalloc(&d, h.size() * sizeof(T));
    cudaMemcpy(d, h.data(), h.size() * sizeof(T), cudaMemcpyHostToDevice);
    return d;
}

template <class T> std::vector<T> download(const T *d, size_t n) {
    std::vector<T> h(n);
    cudaMemcpy(h.data(), d, n * sizeof(T), cudaMemcpyDeviceToHost);
    return h;
}

template <class T> T *device_zeros(size_t n) {
    T *d;
    cudaMalloc((void **)&d, n * sizeof(T));
    cudaMemset(d, 0, n * sizeof(T));
    return d;
}

template <class T> T *device_random(size_t n, int lo, int hi) {
    std::vector<T> h(n);
    for (T &v : h) v = (T)(lo + rnd(hi - lo + 1));
    return upload(h);
}

inline unsigned digest(const void *data, size_t bytes) {
    unsigned hash = 2166136261u;
    for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 16777619u;
    return hash;
}

// Prints every element.
template <class T> void list(const char *name, const T *d, size_t n) {
    std::vector<T> h = download(d, n);
    printf("%s:", name);
    for (T v : h) printf(" %lld", (long long)v);
    printf("\n");
}

// Prints a digest of the bytes, and two elements.
template <class T> void report(const char *name, const T *d, size_t n) {
    std::vector<T> h = download(d, n);
    printf("%s: %08x, samples %lld %lld\n", name, digest(h.data(), n * sizeof(T)), (long long)h[n / 3], (long long)h[n - 1]);
}

inline int finish() { return cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess; }
