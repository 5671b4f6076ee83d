// Kernels without meetings, each at the edges of one rewrite of the loops over threads.
#pragma once

// Narrowing: empty and negative limits, both ends, a slope, and a test that acts.
__global__ void below(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i >= shift) out[i] = in[i] + 1;
}

__global__ void belowUnsigned(int* out, const int* in, int n, int shift) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (3 * i + 2 <= (unsigned)shift) out[i] = in[i];
}

__global__ void belowWide(int* out, const int* in, int n, int shift) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < (size_t)n && (long long)i > shift * (1LL << 31)) out[i] = in[i];
}

__global__ void acts(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (++out[i] > 0 && i < n && shift > 0) out[i] += in[i];
}

// The threads that pass are two runs, or none but for wrapping.
__global__ void wraps(int* out, const int* in, int n, int shift) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x, i = t + shift;
    if (i < (unsigned)n) out[t] = in[t] + i;
}

__global__ void wrapsToNegative(int* out, const int* in, int n, int shift) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
    int i = t + shift;
    if (i < n) out[t] = in[t] ^ i;
}

__global__ void everyNth(int* out, const int* in, int n, int shift) {
    if (threadIdx.x % ((n & 7) + 1) == 0) out[blockIdx.x * blockDim.x + threadIdx.x] = in[threadIdx.x] ^ shift;
}

// A load or a division that no thread reaches must not move out.
__global__ void commonValues(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int scale = 1000 / n, first = in[n > 0 ? 0 : 1 << 28];
    out[i] = scale + first + (shift & 3);
    int own = out[i];
    out[i] = own + 1;
}

// Borders.
__device__ int limited(int value, int most) {
    if (value < 0) return 0;
    if (value > most) value = most;
    return value;
}

__global__ void clamps(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, last = n & 255, sum = 0;
    for (int k = -(shift & 7); k <= (shift & 7); k++) sum += in[limited(i + k, last)] * k;
    int j = i - 2;
    if (j < 0) j = -j;
    if (j >= last) j = last;
    out[i] = sum + in[j] + (i == last ? 7 : 0) + (i - 1u < (unsigned)n ? in[i - 1] : 3);
}

__global__ void plane(int* out, const int* in, int n, int shift) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int pitch = gridDim.x * blockDim.x, width = n % (pitch + 1), height = shift & 7, sum = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (x + dx < 0 || x + dx >= width || y + dy < 0 || y + dy >= height) continue;
            sum += in[(y + dy) * pitch + x + dx];
        }
    }
    out[y * pitch + x] = sum;
}

// Rows: widths of either sign, and indices that pass zero.
__global__ void rows(int* out, const int* in, int n, int shift) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, i = t + shift % 1000, width = n % 1000 == 0 ? 1 : n % 1000;
    out[t] = i / width * 1000 + i % width + in[t];
}

__global__ void unsignedRows(int* out, const int* in, int n, int shift) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x, width = n | 1;
    out[t] = (t + shift) / width * 1000 + (t + shift) % width + in[t];
}

// Grid strides: a thread's rounds stay in order, also where its index wraps.
__global__ void strides(int* out, const int* in, int n, int shift) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x, hash = shift;
    for (int i = t; i < n % 3000; i += gridDim.x * blockDim.x) {
        if (in[i] % 3 == 0) continue;
        hash = hash * 31 + in[i];
    }
    out[t] = hash;
}

__global__ void stridesWrap(int* out, const int* in, int n, int shift) {
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x, i = t + shift, limit = n & 0x7fffffff, hash = in[t];
    unsigned stride = (shift & 0x10000000) + 0x50000000;
    while (i < limit) {
        hash = hash * 31 + i;
        i += stride;
    }
    out[t] = hash;
}

__global__ void stridesWide(int* out, const int* in, int n, int shift) {
    size_t t = blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = t + (shift & 63); i < (size_t)(n & 2047); i += gridDim.x * blockDim.x) out[i] = in[i] + t;
}

// A loop that all threads go round, with narrow elements and a short last vector.
__global__ void taps(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const unsigned char* bytes = (const unsigned char*)in;
    unsigned sum = shift;
    for (int k = 0; k < (shift & 15); k++) sum = sum * 3 + bytes[i + k];
    ((unsigned char*)out)[i + 1] = sum >> 2;
}

// Vectors of each width, with loads that have gaps, and stores under a mask.
__global__ void widths(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned mixed = ((const unsigned char*)in)[3 * i + 1] * 77u + ((const short*)in)[i + 5] / 9 + (in[i] ^ shift);
    if (mixed & 4) ((short*)out)[i + 3] = mixed;
}

// Atomics that are gathered.
__global__ void counts(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > 100) atomicAdd(&out[3], shift);
}

__global__ void least(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicMin(out, in[i] ^ shift);
}

// Each one is lost in the large sum, in whatever order they come.
__global__ void addsFloats(int* out, const int* in, int n, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd((float*)out + (shift & 1), in[i] >= 0 ? 1.0f : 0.0f);
}
