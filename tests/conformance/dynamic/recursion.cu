// Functions that call themselves and each other, and the stack that cudaLimitStackSize gives them.
#include "../core/support.h"

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ unsigned divisor(unsigned a, unsigned b) { return b ? divisor(b, a % b) : a; }
__device__ int ackermann(int m, int n) {
    if (m == 0) return n + 1;
    return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

__device__ bool is_odd(int n);
__device__ bool is_even(int n) { return n == 0 || is_odd(n - 1); }
__device__ bool is_odd(int n) { return n != 0 && is_even(n - 1); }

template <class T> __device__ void sort(T *values, int count) {
    if (count < 2) return;
    const T pivot = values[count / 2];
    int low = 0, high = count - 1;
    while (low <= high) {
        while (values[low] < pivot) low++;
        while (values[high] > pivot) high--;
        if (low > high) break;
        const T held = values[low];
        values[low++] = values[high];
        values[high--] = held;
    }
    sort(values, high + 1);
    sort(values + low, count - low);
}

// Each call points to a variable of its caller.
struct Queen { int column; const Queen *above; };
__device__ void place(const Queen *above, int left, int size, int &solutions) {
    if (left == 0) { solutions++; return; }
    for (Queen own{0, above}; own.column < size; own.column++) {
        int distance = 1;
        const Queen *other = above;
        for (; other; other = other->above, distance++)
            if (other->column == own.column || abs(other->column - own.column) == distance) break;
        if (other) continue;
        place(&own, left - 1, size, solutions);
    }
}

struct Span {
    int low, high;
    __device__ Span operator+(const Span &other) const { return {min(low, other.low), max(high, other.high)}; }
};
struct Counted {
    int &count;
    __device__ ~Counted() { count = 3 * count % 1009 + 1; }
};
__device__ Span span(const int *values, int count, int &exits) {
    Counted counted{exits};
    int halves[2] = {count / 2, count - count / 2};
    switch (count) {
    case 1: return {*values, *values};
    default: return span(values, halves[0], exits) + span(values + halves[0], halves[1], exits);
    }
}

__global__ void compute(int *values, int *out) {
    int t = threadIdx.x, *own = out + 8 * t, copy[12];
    values += 12 * t;
    for (int i = 0; i < 12; i++) copy[i] = -values[i];
    own[0] = fibonacci(t + 8);
    own[1] = divisor(1071 * (t + 1), 462) + 1000 * ackermann(2, t % 3);
    own[2] = is_even(t + 4);
    place(nullptr, t % 3 + 4, t % 3 + 4, own[3]);
    const Span all = span(values, 12 - t, own[4]);
    own[5] = 1000 * all.low + all.high;
    sort(values, 12);
    sort(copy, 12);
    own[6] = copy[t];
    auto power = [](auto self, int base, int n) -> int { return n ? base * self(self, base, n - 1) % 1013 : 1; };
    own[7] = power(power, t + 2, 7);
}

__device__ int block_sum(int *shared, int half) {
    if (half == 0) return shared[0];
    if (threadIdx.x < half) shared[threadIdx.x] += shared[threadIdx.x + half];
    __syncthreads();
    const int own = shared[threadIdx.x % half];
    __syncthreads();
    return block_sum(shared, half / 2) ^ own;
}

__global__ void together(const int *values, int *out) {
    __shared__ int shared[64];
    shared[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = block_sum(shared, 32);
}

__device__ __noinline__ unsigned descend(unsigned depth, unsigned seed) {
    return depth == 0 ? seed : descend(depth - 1, 3 * seed + 1) * seed + depth;
}

__global__ void deep(unsigned depth, unsigned *out) { out[threadIdx.x] = descend(depth, 2 * threadIdx.x + 1); }

int main() {
    size_t bytes;
    cudaDeviceGetLimit(&bytes, cudaLimitStackSize);
    printf("stack: %zu\n", bytes);
    unsigned *words = device_zeros<unsigned>(2);
    deep<<<1, 2>>>(12, words);
    list("shallow", words, 2);

    cudaDeviceSetLimit(cudaLimitStackSize, 8192);
    int *values = device_random<int>(72, 0, 999), *out = device_zeros<int>(64);
    compute<<<1, 6>>>(values, out);
    list("results", out, 48);
    report("sorted", values, 72);
    together<<<1, 64>>>(values, out);
    report("together", out, 64);

    printf("set: %d\n", cudaDeviceSetLimit(cudaLimitStackSize, 64 << 10));
    deep<<<1, 2>>>(1000, words);
    list("deep", words, 2);
    printf("status: %d\n", cudaDeviceSynchronize());
    deep<<<1, 2>>>(10000000, words);
    printf("an overflow fails: %d\n", cudaDeviceSynchronize() != cudaSuccess);
    return 0;
}
