// Tiles of several warps: each has a barrier of its own, and shuffles, votes, reductions and scans.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "../core/support.h"

namespace cg = cooperative_groups;

// Tiles pass their barrier different numbers of times.
__global__ void own_barriers(const int* in, int* out) {
    __shared__ int values[256];
    __shared__ cg::block_tile_memory<256> memory;
    const cg::thread_block block = cg::this_thread_block(memory);
    const cg::thread_block_tile<64> tile = cg::tiled_partition<64>(block);
    const int t = block.thread_rank(), i = blockIdx.x * 256 + t;
    int v = in[i];
    for (unsigned round = 0; round < tile.meta_group_rank(); round++) {
        values[t] = v;
        tile.sync();
        v = 2 * v + values[t ^ 63];
        cg::sync(tile);
    }
    out[i] = v * 1000 + tile.thread_rank() * 10 + tile.meta_group_size();
}

template <unsigned Size> __global__ void collectives(const int* in, int* out) {
    __shared__ cg::block_tile_memory<256> memory;
    const cg::thread_block block = cg::this_thread_block(memory);
    const auto tile = cg::tiled_partition<Size>(block);
    const int i = blockIdx.x * 256 + block.thread_rank(), v = in[i];
    unsigned result = tile.shfl(v, Size - 3);
    result = 7 * result + (int)tile.shfl(v * 0.5, 33);
    result = 7 * result + (tile.any(v == 99) != 0) + 2 * (tile.all(v != 17) != 0);
    result = 7 * result + cg::reduce(tile, v, cg::plus<int>());
    result = 7 * result + cg::inclusive_scan(tile, v);
    out[i] = 7 * result + cg::exclusive_scan(tile, v, cg::greater<int>());
}

// The order of the additions shows in the last bits.
__global__ void float_sums(const int* in, int* out) {
    __shared__ cg::block_tile_memory<256> memory;
    const cg::thread_block block = cg::this_thread_block(memory);
    const auto tile = cg::tiled_partition<256>(block);
    const int i = blockIdx.x * 256 + block.thread_rank();
    out[i] = __float_as_int(cg::reduce(tile, __fmul_rn(in[i], 0.37f), cg::plus<float>()));
}

__global__ void tiles_of_tiles(const int* in, int* out) {
    __shared__ cg::block_tile_memory<256> memory;
    const cg::thread_block block = cg::this_thread_block(memory);
    const auto half = cg::tiled_partition<128>(block);
    const int i = blockIdx.x * 256 + block.thread_rank();
    int v = in[i];
    if (half.meta_group_rank() == 1) {
        const auto quarter = cg::tiled_partition<64>(half);
        v += cg::reduce(quarter, v, cg::less<int>()) + quarter.meta_group_rank();
        v += cg::tiled_partition<8>(quarter).shfl_down(v, 1);
    }
    out[i] = v + half.shfl(v, 100);
}

int main() {
    constexpr int blocks = 2, count = blocks * 256;
    const int* in = device_random<int>(count, 0, 99);
#define RUN(kernel, block)                   \
    {                                        \
        int* out = device_zeros<int>(count); \
        kernel<<<blocks, block>>>(in, out);  \
        report(#kernel, out, count);         \
    }
    RUN(own_barriers, 256)
    RUN(own_barriers, dim3(8, 16, 2))
    RUN(collectives<64>, 256)
    RUN(collectives<128>, dim3(16, 16))
    RUN(float_sums, 256)
    RUN(tiles_of_tiles, 256)
    return finish();
}
