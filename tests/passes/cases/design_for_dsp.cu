// form: hexagon
// before: if (i < length)
// after: active_end = cu2cl_within(length, share_begin, share_end);
// after: sum += h[k] * in[x - k];
// stays: sum += h[k] * in[max(x - k, 0)];
// after: i_first += global_size_x
// after: run_row = run_index / width;
// after: sums[global_id_x - strip] +=
// after: if (total != 0u) atomic_add(found, (int)total);
// after: lane < cu2cl_threads_below(distance,
// after: cu2cl_threads_below((long)rest,
__global__ void narrowed(float* data, int length) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length) data[i] *= 2;
}

__global__ void interior(float* out, const float* in, const float* h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 5; k++) sum += h[k] * in[max(x - k, 0)];
    out[x] = sum;
}

__global__ void strided(float* data, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) data[i] = 0;
}

__global__ void rows(float* data, int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] = i / width + i % width;
}

__global__ void sunk(int* out, const short* in, int taps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sums = 0;
    for (int k = 0; k < taps; k++) sums += in[i + k];
    out[i] = sums;
}

__global__ void gathered(int* found, const int* in) {
    if (in[blockIdx.x * blockDim.x + threadIdx.x] > 0) atomicAdd(found, 1);
}

__global__ void firstLane(float* data) {
    float value = data[threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
    if (threadIdx.x % 32 == 0) data[threadIdx.x] = value;
}

__global__ void halved(float* data) {
    int t = threadIdx.x;
    int rest = blockDim.x / 2;
    while (rest != 0) {
        if (t < rest) data[t] += data[t + rest];
        __syncthreads();
        rest /= 2;
    }
}
