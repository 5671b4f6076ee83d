// One kernel for each way in which an FPGA form is written. The host works out each result for itself.
#include <cstdio>
#include <vector>

constexpr int N = 128;

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Element-wise, so it gets ivdep.
__global__ void scale(int* out, const int* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] = 3 * in[i];
}

// These write where the next thread could, so they get none.
__global__ void shift(int* out, const int* in) { out[global_index() + 64] = in[global_index()]; }
__global__ void shift_aliased(int* out, const int* in) { out[global_index() + 64] = in[global_index()]; }
__global__ void count_threads(int* out) { atomicAdd(out, 1); }

__global__ void search(int* out, const int* in, int start) {
    start += global_index();
    for (int j = 0; j < N; j++) {
        if (in[j] < start) continue;
        out[global_index()] = j;
        return;
    }
    out[global_index()] = -1;
}

__global__ void scan(int* out, const int* in, int blocks) {
    __shared__ int sums[32];
    if (blockIdx.x >= blocks) return;
    int t = threadIdx.x, first = blockIdx.x * blockDim.x;
    int i = first + t;
    sums[t] = in[i];
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        int left = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += left;
    }
    out[i] = sums[t];
}

__global__ void rotate_tiles(int* out, const int* in) {
    __shared__ int tile[4][8];
    int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * 32 + y * 8 + x;
    int value = in[i], rounds = 3, kept = 1000 * y;
    int* reached = &kept;
    while (true) {
        tile[y][x] = value;
        __syncthreads();
        value = tile[y][(x + 1) % 8];
        rounds--;
        if (rounds == 0) break;
        __syncthreads();
    }
    out[i] = value + *reached;
}

#define KEEPS_MUCH(name)                                             \
    __global__ void name(int* out, const int* in) {                  \
        __shared__ int first;                                        \
        int own[20];                                                 \
        for (int j = 0; j < 20; j++) own[j] = in[threadIdx.x] + j;   \
        if (threadIdx.x == 0) first = in[7];                         \
        __syncthreads();                                             \
        out[threadIdx.x] = own[first];                               \
    }
KEEPS_MUCH(heavy)
KEEPS_MUCH(heavy_single)

__device__ int exchange(int* slots, int value) {
    slots[threadIdx.x] = value;
    __syncthreads();
    return slots[threadIdx.x ^ 1];
}

__global__ void waits_in_call(int* out, const int* in) {
    __shared__ int slots[N];
    out[threadIdx.x] = exchange(slots, in[threadIdx.x]);
}

__global__ void asked_for_range(int* out) { out[threadIdx.y * blockDim.x + threadIdx.x] = threadIdx.y; }

struct Table {
    int values[100];
    const int* more;
};

// Its arguments pass 256 bytes.
__global__ void large_struct(int* out, Table table) { out[threadIdx.x] = table.values[threadIdx.x] + table.more[1]; }

// It needs the runtime's own kernel, which must be exported too.
__global__ void follows_pointer(int* out, const int* const* rows) { out[threadIdx.x] = rows[0][threadIdx.x]; }

int *in, *out;
bool all_right = true;

template <class Expected>
void check(const char* name, Expected expected) {
    std::vector<int> values(N);
    bool is_right = cudaGetLastError() == cudaSuccess;
    is_right &= cudaMemcpy(values.data(), out, N * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess;
    for (int i = 0; i < N; i++) is_right &= values[i] == expected(i);
    printf("%s: %s\n", name, is_right ? "right" : "wrong");
    all_right &= is_right;
    cudaMemset(out, 0, N * sizeof(int));
}

int main() {
    std::vector<int> counting(N);
    for (int i = 0; i < N; i++) counting[i] = i;
    cudaMalloc(&in, N * sizeof(int));
    cudaMalloc(&out, N * sizeof(int));
    cudaMemcpy(in, counting.data(), N * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(out, 0, N * sizeof(int));

    scale<<<4, 32>>>(out, in, 100);
    check("scale", [](int i) { return i < 100 ? 3 * i : 0; });
    shift<<<2, 32>>>(out, in);
    check("shift", [](int i) { return i < 64 ? 0 : i - 64; });
    for (auto kernel : {shift, shift_aliased}) {
        cudaMemcpy(out, in, N * sizeof(int), cudaMemcpyDeviceToDevice);
        kernel<<<2, 32>>>(out, out);
        check("shift in place", [](int i) { return i % 64; });
    }
    count_threads<<<3, 5>>>(out);
    count_threads<<<dim3(3, 2), 5>>>(out + 1);
    check("count_threads", [](int i) { return i == 0 ? 15 : i == 1 ? 30 : 0; });
    search<<<4, 32>>>(out, in, 10);
    check("search", [](int i) { return i + 10 < N ? i + 10 : -1; });
    scan<<<4, 32>>>(out, in, 3);
    check("scan", [](int i) { return i < 96 ? (i / 32 * 32 + i) * (i % 32 + 1) / 2 : 0; });
    rotate_tiles<<<dim3(1, 4), dim3(8, 4)>>>(out, in);
    check("rotate_tiles", [](int i) { return i / 8 * 8 + (i + 3) % 8 + 1000 * (i / 8 % 4); });
    for (auto kernel : {heavy, heavy_single}) {
        kernel<<<1, 64>>>(out, in);
        check("heavy", [](int i) { return i < 64 ? i + 7 : 0; });
    }
    waits_in_call<<<1, N>>>(out, in);
    check("waits_in_call", [](int i) { return i ^ 1; });
    asked_for_range<<<1, dim3(8, 4)>>>(out);
    check("asked_for_range", [](int i) { return i < 32 ? i / 8 : 0; });
    asked_for_range<<<1, dim3(32, 4)>>>(out);
    check("asked_for_range, wider", [](int i) { return i / 32; });

    Table table = {{}, in + 4};
    for (int i = 0; i < 100; i++) table.values[i] = i * i;
    large_struct<<<1, 100>>>(out, table);
    check("large_struct", [](int i) { return i < 100 ? i * i + 5 : 0; });

    int** rows;
    cudaMalloc(&rows, sizeof in);
    cudaMemcpy(rows, &in, sizeof in, cudaMemcpyHostToDevice);
    follows_pointer<<<1, N>>>(out, rows);
    check("follows_pointer", [](int i) { return i; });
    return all_right ? 0 : 1;
}
