// What the random kernels call. It is compiled with them, for the device and for the reference.
#pragma once

struct Inner { short low; unsigned char bytes[3]; };
struct State {
    unsigned word; Inner inner; float real; long long wide; unsigned field : 5; int small : 7;
    __device__ unsigned next() { return word = word * 5 + 1; }
    __device__ State &add(unsigned v) { word += v; return *this; }
    __device__ unsigned operator[](unsigned i) const { return inner.bytes[i % 3]; }
};
struct Guard {
    unsigned &log; unsigned mark;
    __device__ Guard(unsigned &to, unsigned v) : log(to), mark(v) { log = log * 3 + v; }
    __device__ ~Guard() { log = log * 7 ^ mark; }
    __device__ bool odd() const { return mark & 1; }
};
template <class T> __device__ T pick(const T &a, const T &b) { return a < b ? b : a; }
template <class T> __device__ void mix(T &into, unsigned v) { into = (T)((unsigned)into * 31 + v); }
__device__ inline unsigned by_value(State s, unsigned v) { s.inner.bytes[v % 3] ^= v; return s.add(v)[v >> 3] + s.word; }
__device__ inline int whole(double x) { return (int)fmin(fmax(x, -1e9), 1e9); }
__device__ inline unsigned pass_on(unsigned *cells, unsigned v, unsigned step) {
    cells[threadIdx.x] = v;
    __syncthreads();
    v = cells[(threadIdx.x + step) % blockDim.x];
    __syncthreads();
    return v;
}

// The lane that a shuffle reads. Its value counts only if that lane takes part.
__device__ inline unsigned source(unsigned lane, int from, unsigned width) { return lane / width * width + (from & (width - 1)); }
__device__ inline unsigned source_up(unsigned lane, unsigned by, unsigned width) { return lane % width < by ? lane : lane - by; }
__device__ inline unsigned source_down(unsigned lane, unsigned by, unsigned width) { return lane % width + by < width ? lane + by : lane; }
__device__ inline unsigned source_xor(unsigned lane, unsigned by, unsigned width) { return (lane ^ by) / width > lane / width ? lane : lane ^ by; }

// The first of the lanes from this one on, going round.
__device__ inline unsigned next_of(unsigned lanes, unsigned from) {
    const unsigned later = lanes & ~0u << from % 32;
    return __ffs(later ? later : lanes) - 1;
}

__device__ inline unsigned fold(unsigned long long v) { return (unsigned)v + 3 * (unsigned)(v >> 32); }

__device__ inline void acquire(unsigned *lock) {
    while (atomicCAS(lock, 0, 1) != 0) WAITING;
    __threadfence();
}

__device__ inline void release(unsigned *lock) {
    __threadfence();
    atomicExch(lock, 0);
}

__device__ inline unsigned await(const volatile unsigned *box) {
    for (;; WAITING) {
        if (const unsigned value = *box) return value;
    }
}
