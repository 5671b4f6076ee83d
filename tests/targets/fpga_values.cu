// What the FPGA form keeps once for a block, and what it must not; and the blocks that it takes. The host works out each result for itself.
#include <cstdio>
#include <vector>

constexpr int N = 272;

__constant__ int taps[3] = {2, 3, 5};

__global__ void filter(int* out, const int* in) {
    __shared__ int row[70];
    int k0 = taps[0], k1 = taps[1], k2 = taps[2];
    int at, first;
    at = blockIdx.y * 68;
    first = at;
    at = at + threadIdx.x;
    for (int i = threadIdx.x; i < 70; i += blockDim.x) row[i] = in[first + i];
    __syncthreads();
    out[at] = k0 * row[threadIdx.x] + k1 * row[threadIdx.x + 1] + k2 * row[threadIdx.x + 2];
}

// The last threads leave early, or never set the weights.
__global__ void partly(int* out, const int* in, int n) {
    if (threadIdx.x >= n) return;
    int sum = 0;
    for (int i = 0; i < 3; i++) sum += taps[i];
    int weights[4];
    if (threadIdx.x < n - 4) {
        for (int i = 0; i < 4; i++) weights[i] = in[10 + i];
    }
    __syncthreads();
    out[threadIdx.x] = sum + (threadIdx.x < n - 4 ? weights[threadIdx.x % 4] : 0);
}

// Each of these looks alike in all threads, and is not.
__global__ void lookalikes(int* out, const int* in, int* counter) {
    int chosen = taps[0];
    if (threadIdx.x % 3 == 0) chosen = taps[1];
    int either;
    if (threadIdx.x < 5) either = taps[2];
    else either = taps[0];
    int rounds = 0;
    for (int i = 0; i < 9; i++) {
        if (i == threadIdx.x) break;
        rounds++;
    }
    int late[2];
    if (threadIdx.x < 7) late[1] = in[6];
    int derived = threadIdx.x < 7 ? late[1] + 1 : 0;
    // Only the first thread uses what it has read before its own store.
    int before = counter[0];
    if (threadIdx.x == 0) counter[0] = before + 50;
    int after = counter[0];
    __syncthreads();
    out[threadIdx.x] = chosen + 10 * either + 100 * rounds + 1000 * derived + (threadIdx.x == 0 ? before + after : 0);
}

__global__ void tiles(int* out, const int* in) {
    __shared__ int tile[16];
    float scale = 1;
    int sum = 0;
    for (int step = 0; step < 4; step++) {
        tile[threadIdx.x] = in[threadIdx.x];
        in += 16;
        __syncthreads();
        int first = tile[0];
        __syncthreads();
        sum += first * (int)scale;
        scale *= 2;
    }
    out[threadIdx.x] = sum;
}

struct Table {
    int values[8];
};

__device__ int look_up(const Table& table, int i) { return table.values[i % 8]; }
__device__ void add_to(const Table& table, int amount) { const_cast<Table&>(table).values[0] += amount; }

__global__ void lends(int* out, Table read, Table changed) {
    add_to(changed, threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = look_up(read, threadIdx.x) + look_up(changed, 0);
}

__global__ void row_sums(int* out) {
    int v = threadIdx.x + threadIdx.y;
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
    if (threadIdx.x == 0) out[threadIdx.y] = v;
}

template <int size>
__device__ unsigned group_mask() {
    return (1ull << size) - 1;
}

// With a SPLIT of 8, each group that a mask names skips a round as one. With 4, its halves meet from different rounds.
#define SKIPS(name, SPLIT)                                                     \
    __global__ void name(int* out) {                                           \
        const unsigned mask = group_mask<8>() << (threadIdx.x % 32 / 8 * 8);   \
        int v = threadIdx.x;                                                   \
        for (int round = 0; round < 2; round++) {                              \
            if ((threadIdx.x / SPLIT + round) % 2) continue;                   \
            v += 100 * __shfl_xor_sync(mask, v, 4);                            \
        }                                                                      \
        out[threadIdx.x] = v;                                                  \
    }
SKIPS(whole_groups, 8)
SKIPS(split_groups, 4)

#define REVERSES(name)                                        \
    __global__ void name(int* out, const int* in) {           \
        extern __shared__ int line[];                         \
        int own = in[threadIdx.x];                            \
        line[threadIdx.x] = own;                              \
        __syncthreads();                                      \
        out[threadIdx.x] = line[blockDim.x - 1 - threadIdx.x] - own; \
    }
REVERSES(any_block)
REVERSES(two_blocks)
REVERSES(stated_shared)
REVERSES(wide)

__global__ void histogram(int* out, const int* in) {
    __shared__ unsigned bins[4];
    if (threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    unsigned* bin = &bins[in[threadIdx.x] % 4];
    if (threadIdx.x % 4 < 2) atomicAdd(bin, 1);
    if (threadIdx.x % 4 == 2) atomicInc(bin, 4);
    if (threadIdx.x % 4 == 3) atomicDec(bin, 6);
    __syncthreads();
    if (threadIdx.x < 4) out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void unrolled(int* out, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width) return;
    for (int i = 0; i < 3; i++) out[y * width + x] += y * taps[i];
}

// The next thread of the row reads what this one writes.
__global__ void no_ivdep(int* out, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x % 2 == 0) out[y * width + x + 1] = out[y * width + x] + 1;
}

int *in, *out;
bool all_right = true;

template <class Expected>
void check(const char* name, int count, Expected expected) {
    std::vector<int> values(N);
    bool is_right = cudaGetLastError() == cudaSuccess;
    is_right &= cudaMemcpy(values.data(), out, N * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess;
    for (int i = 0; i < N; i++) is_right &= values[i] == (i < count ? expected(i) : 0);
    if (!is_right) printf("%s is wrong\n", name);
    all_right &= is_right;
    cudaMemset(out, 0, N * sizeof(int));
}

int main(int argc, char**) {
    std::vector<int> counting(N + 2);
    for (int i = 0; i < N + 2; i++) counting[i] = i;
    int* counter;
    cudaMalloc(&in, (N + 2) * sizeof(int));
    cudaMalloc(&out, N * sizeof(int));
    cudaMalloc(&counter, sizeof(int));
    cudaMemcpy(in, counting.data(), (N + 2) * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(counter, &counting[9], sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(out, 0, N * sizeof(int));

    dim3 threads(64 + 4);
    filter<<<dim3(1, 4), threads>>>(out, in);
    check("filter", N, [](int i) { return 10 * i + 13; });
    partly<<<1, 64>>>(out, in, 40);
    check("partly", 40, [](int i) { return 10 + (i < 36 ? 10 + i % 4 : 0); });
    lookalikes<<<1, 64>>>(out, in, counter);
    check("lookalikes", 64, [](int i) {
        return (i % 3 ? 2 : 3) + (i < 5 ? 50 : 20) + 100 * (i < 9 ? i : 9) + (i < 7 ? 7000 : 0) + (i ? 0 : 9 + 59);
    });
    tiles<<<1, 16>>>(out, in);
    check("tiles", 16, [](int) { return 16 * 2 + 32 * 4 + 48 * 8; });
    lends<<<1, 40>>>(out, Table{{0, 1, 2, 3, 4, 5, 6, 7}}, Table{{100}});
    check("lends", 40, [](int i) { return i % 8 + 100 + i; });
    row_sums<<<1, dim3(64, 2)>>>(out);
    check("row_sums", 2, [](int i) { return 496 + 32 * i; });
    whole_groups<<<1, 64>>>(out);
    check("whole_groups", 64, [](int i) { return i + 100 * (i ^ 4); });
    split_groups<<<1, 64>>>(out);
    check("split_groups", 64, [](int i) { return i + 100 * (i ^ 4); });

    const auto reversed = [](const char* name, int n) { check(name, n, [n](int i) { return n - 1 - 2 * i; }); };
    dim3 changed(32);
    changed.x = 135 + argc;
    any_block<<<1, changed, changed.x * sizeof(int)>>>(out, in);
    reversed("any_block", 136);
    int few = 24;
    two_blocks<<<1, few, few * sizeof(int)>>>(out, in);
    reversed("two_blocks", 24);
    two_blocks<<<1, 4 * few, 4 * few * sizeof(int)>>>(out, in);
    reversed("two_blocks", 96);
    for (const int bytes : {1000, 2000}) {
        stated_shared<<<1, 32, bytes>>>(out, in);
        reversed("stated_shared", 32);
    }
    wide<<<1, 48, 48 * sizeof(int)>>>(out, in);
    reversed("wide", 48);

    histogram<<<1, 50>>>(out, in);
    check("histogram", 4, [](int i) { return i < 2 ? 13 : i == 2 ? 12 % 5 : 14 - 12; });
    unrolled<<<dim3(3, 2), dim3(7, 4)>>>(out, 19);
    check("unrolled", 19 * 8, [](int i) { return i / 19 * 10; });
    no_ivdep<<<dim3(2, 2), dim3(8, 4)>>>(out, 16);
    check("no_ivdep", 128, [](int i) { return i % 2; });
    return all_right ? 0 : 1;
}
