// CUB inside kernels: blocks that are no multiple of a warp, partial tiles, logical warps, operations that do not commute.
#include <cstdio>
#include <vector>
#include <cub/cub.cuh>

// x -> a * x + b. Composing them is associative, but the order matters.
struct Affine {
    unsigned a, b;
    __host__ __device__ Affine(unsigned a = 1, unsigned b = 0) : a(a), b(b) {}
};
struct Then {
    __device__ Affine operator()(const Affine& f, const Affine& g) const { return {f.a * g.a, f.b * g.a + g.b}; }
};
struct Running {
    int total;
    __device__ int operator()(int tile) { return (total += tile) - tile; }
};

constexpr int width = 512;

__global__ void reductions(const int* in, int* out) {
    using Floats = cub::BlockReduce<float, 10, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 5, 2>;
    using Maps = cub::BlockReduce<Affine, 10, cub::BLOCK_REDUCE_RAKING, 5, 2>;
    using Pairs = cub::BlockReduce<cub::KeyValuePair<int, int>, 10, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 5, 2>;
    __shared__ union {
        Floats::TempStorage floats;
        Maps::TempStorage maps;
    } storage;
    int t = (threadIdx.z * 5 + threadIdx.y) * 10 + threadIdx.x;
    float sum = Floats(storage.floats).Sum(1.0f / (in[t] | 1));
    __syncthreads();
    float most = Floats(storage.floats).Reduce(in[t], cuda::maximum<>{}, 37);
    __syncthreads();
    Affine items[2] = {{in[2 * t] | 1u, 5}, {3, unsigned(in[2 * t + 1])}};
    Affine all = Maps(storage.maps).Reduce(items, Then());
    auto best = Pairs().Reduce({t, in[t] % 9}, cub::ArgMax());
    if (t > 0) return;
    int results[] = {__float_as_int(sum), int(most), int(all.a), int(all.b), best.key, best.value};
    for (int i = 0; i < 6; i++) out[i] = results[i];
}

__global__ void scans(const int* in, int* out, int n) {
    using Load = cub::BlockLoad<int, 50, 3, cub::BLOCK_LOAD_TRANSPOSE>;
    using Store = cub::BlockStore<int, 50, 3, cub::BLOCK_STORE_TRANSPOSE>;
    using Scan = cub::BlockScan<int, 50>;
    __shared__ union {
        Load::TempStorage load;
        Store::TempStorage store;
        Scan::TempStorage scan;
    } storage;
    Running running{7};
    for (int first = 0; first < n; first += 150) {
        int items[3];
        Load(storage.load).Load(in + first, items, n - first, 0);
        __syncthreads();
        Scan(storage.scan).ExclusiveSum(items, items, running);
        __syncthreads();
        Store(storage.store).Store(out + first, items, min(n - first, 150));
        __syncthreads();
    }
    int t = threadIdx.x, least, total;
    Scan(storage.scan).ExclusiveScan(in[t], least, 500, cuda::minimum<>{}, total);
    Affine f, all;
    cub::BlockScan<Affine, 50, cub::BLOCK_SCAN_WARP_SCANS>().InclusiveScan({in[t] | 1u, unsigned(t)}, f, Then(), all);
    out[width + t] = least * 1000 + total;
    out[2 * width + t] = f.a + f.b + all.b;
}

__global__ void warps(const int* in, int* out) {
    __shared__ cub::WarpReduce<double, 8>::TempStorage eighths[8];
    __shared__ cub::WarpReduce<short>::TempStorage wholes[2];
    __shared__ cub::WarpScan<Affine, 16>::TempStorage halves[4];
    __shared__ cub::WarpScan<int, 7>::TempStorage seven;
    int t = threadIdx.x, v = in[t];
    double part = cub::WarpReduce<double, 8>(eighths[t / 8]).Sum(v, 5);
    if (t % 8 == 0) out[t] = part;
    bool is_head = v % 5 == 0 || t % 32 == 0;
    short segment = cub::WarpReduce<short>(wholes[t / 32]).HeadSegmentedSum(v, is_head);
    if (is_head) out[width + t] = segment;
    Affine f, all;
    cub::WarpScan<Affine, 16>(halves[t / 16]).ExclusiveScan({v | 1u, unsigned(t)}, f, Affine(3, 4), Then(), all);
    out[2 * width + t] = f.a + f.b + all.b;
    if (t < 7) cub::WarpScan<int, 7>(seven).InclusiveSum(v, out[3 * width + t]);
}

__global__ void arrangements(const int* in, int* out) {
    using Sort = cub::BlockRadixSort<float, 64, 3, int>;
    using Exchange = cub::BlockExchange<int, 64, 3>;
    __shared__ Sort::TempStorage sorting;
    __shared__ Exchange::TempStorage exchanging;
    int t = threadIdx.x, items[3], places[3], heads[3], tails[3];
    float keys[3];
    cub::LoadDirectStriped<64>(t, in, items, 190, -1);
    Exchange(exchanging).StripedToBlocked(items, items);
    for (int k = 0; k < 3; k++) keys[k] = items[k] % 20 * (items[k] % 3 - 1.0f), places[k] = 3 * t + k;
    Sort(sorting).SortDescendingBlockedToStriped(keys, places);
    cub::StoreDirectStriped<64>(t, out, places);
    Exchange(exchanging).ScatterToBlocked(items, items, places);
    __syncthreads();
    Exchange(exchanging).BlockedToWarpStriped(items, items);
    cub::BlockDiscontinuity<int, 64>().FlagHeadsAndTails(heads, tails, items, cuda::std::less<>{});
    cub::BlockAdjacentDifference<int, 64>().SubtractLeft(items, items, cuda::std::minus<>{});
    for (int k = 0; k < 3; k++) items[k] = items[k] * 4 + heads[k] * 2 + tails[k];
    cub::StoreDirectBlocked(t, out + width, items);
}

static void report(const char* name, int* out, int rows) {
    std::vector<int> h(4 * width);
    cudaMemcpy(h.data(), out, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemset(out, 0, h.size() * sizeof(int));
    for (int row = 0; row < rows; row++) {
        const int* v = &h[row * width];
        unsigned long long sum = 0;
        for (int i = 0; i < width; i++) sum = sum * 1099511628211ull + v[i];
        printf("%s %d: %016llx, from %d %d %d %d %d %d\n", name, row, sum, v[0], v[1], v[2], v[3], v[4], v[5]);
    }
}

int main() {
    std::vector<int> h(width);
    unsigned seed = 5;
    for (int& v : h) v = ((seed = seed * 1664525u + 1013904223u) >> 8) % 1000;
    int *in, *out;
    cudaMalloc(&in, width * sizeof(int));
    cudaMalloc(&out, 4 * width * sizeof(int));
    cudaMemcpy(in, h.data(), width * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(out, 0, 4 * width * sizeof(int));
    reductions<<<1, dim3(10, 5, 2)>>>(in, out);
    report("reductions", out, 1);
    scans<<<1, 50>>>(in, out, 401);
    report("scans", out, 3);
    warps<<<1, 64>>>(in, out);
    report("warps", out, 4);
    arrangements<<<1, 64>>>(in, out);
    report("arrangements", out, 2);
    return cudaGetLastError() != cudaSuccess;
}
