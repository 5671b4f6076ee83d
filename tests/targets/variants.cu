// Launches that each break what the variant built for the one before has assumed. The host computes the right values.
#include <cstdio>
#include <vector>

constexpr int N = 512;

// With `restrict`, a compiler would load in[i] only once.
__global__ void addTwice(int* out, const int* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] += in[i];
    out[i] += in[i];
}

__global__ void reverseInBlock(int* out) {
    __shared__ int ids[32];
    ids[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = 100 * blockDim.x + ids[blockDim.x - 1 - threadIdx.x];
}

// A fused multiply-add would keep the square's last bits.
__global__ void squareLess(float* out, float x, float rounded) { *out = powf(x, 2) - rounded; }

bool addsTwice(int* device, int out, int in) {
    std::vector<int> wanted(3 * N), got(3 * N);
    for (int i = 0; i < 3 * N; i++) wanted[i] = 7 * i + 1;
    int* other;
    cudaMalloc(&other, 3 * N * sizeof(int));
    cudaMemcpy(device, wanted.data(), 3 * N * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(other, wanted.data(), 3 * N * sizeof(int), cudaMemcpyHostToDevice);
    addTwice<<<N / 128, 128>>>(device + out, (in == out ? device : other) + in);
    cudaMemcpy(got.data(), device, 3 * N * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(other);
    for (int i = 0; i < N; i++) wanted[out + i] += in == out ? 3 * wanted[out + i] : 2 * (7 * (in + i) + 1);
    return got == wanted;
}

bool reverses(int* device, int threads) {
    int got[32];
    reverseInBlock<<<1, threads>>>(device);
    cudaMemcpy(got, device, sizeof got, cudaMemcpyDeviceToHost);
    for (int i = 0; i < threads; i++) {
        if (got[i] != 100 * threads + threads - 1 - i) return false;
    }
    return true;
}

bool roundsTheSquare(float* device) {
    float got = 1;
    squareLess<<<1, 1>>>(device, 4097, 16785408);
    cudaMemcpy(&got, device, sizeof got, cudaMemcpyDeviceToHost);
    return got == 0;
}

int main() {
    int *device, failures = 0;
    cudaMalloc(&device, 3 * N * sizeof(int));
    const auto expect = [&](bool holds, const char* what) {
        if (!holds) failures += std::printf("wrong: %s\n", what) > 0;
    };
    expect(addsTwice(device, 0, N), "an offset in one pointer");
    expect(addsTwice(device, 0, 0), "one buffer passed twice");
    expect(addsTwice(device, 1, 1), "the same, unaligned");
    expect(addsTwice(device, 3, N + 1), "two buffers again");
    for (int round = 0; round < 2; round++) {
        for (int threads = 1; threads <= 12; threads++) expect(reverses(device, threads), "another block size");
    }
    expect(roundsTheSquare(reinterpret_cast<float*>(device)), "powf(x, 2)");
    return failures;
}
