#define TILE 16

__constant__ float weights[3];

// Each block transposes one tile.
__global__ void transpose(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE + 1];  // The extra column avoids bank conflicts.
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    tile[threadIdx.y][threadIdx.x] = in[y * n + x];
    __syncthreads();
    out[(blockIdx.x * TILE + threadIdx.y) * n + blockIdx.y * TILE + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__device__ float blend(const float* three) { return three[0] * weights[0] + three[1] * weights[1] + three[2] * weights[2]; }

// Threads past the end leave before the barrier.
__global__ void smooth(float* values, int n) {
    extern __shared__ float row[];
    if (threadIdx.x >= n) return;
    row[threadIdx.x] = blend(values + threadIdx.x);
    __syncthreads();
    if (threadIdx.x + 2 < n) values[threadIdx.x] = blend(row + threadIdx.x);
}

__global__ void warp_sums(const int* in, int* sums) {
    int sum = in[threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
}
