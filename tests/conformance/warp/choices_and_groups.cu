// Warp operations inside ?:, &&, switch and both branches of an if; and the kinds of cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "../core/support.h"

namespace cg = cooperative_groups;
const int n = 64;
const unsigned full = 0xffffffff;

__global__ void choices(const int *in, int *out) {
    __shared__ int cells[n];
    int t = threadIdx.x, lane = t % 32, v = in[t];
    out[t] = lane < 16 ? __shfl_xor_sync(0xffff, v, 3) : -v;
    int low = v + 1, any = lane % 2 && __any_sync(0xaaaaaaaa, low % 7 == 0);
    out[n + t] = any + 2 * (t >= 32 || __all_sync(full, v > 3));
    int picked = 0;
    switch (lane / 8) {
    case 0: picked = __shfl_down_sync(0xff, v, 1, 8); break;
    case 1: picked = 1000;
    default: picked += __popc(__ballot_sync(0xff00ff00, v % 2) & 0xff00ff00); break;
    case 2: { picked = __reduce_max_sync(0xff0000, v); break; }
    }
    out[2 * n + t] = picked;
    if (lane % 2) {
        v += __shfl_sync(full, v * 2, 4);
        cells[t] = v;
        __syncwarp();
        v -= cells[t - 1];
    } else {
        v = __shfl_sync(full, v + 5, 31 - lane);
        cells[t] = v;
        __syncwarp();
        v += cells[t + 1];
    }
    out[3 * n + t] = v;
}

struct Extent { short low; float high; };

__device__ int sum_of(cg::thread_group group, int *cells, int v) {
    for (int half = group.size() / 2; half > 0; half /= 2) {
        cells[group.thread_rank()] = v;
        group.sync();
        if (group.thread_rank() < half) v += cells[group.thread_rank() + half];
        group.sync();
    }
    return v;
}

__global__ void groups(const int *in, int *out, int *count) {
    __shared__ int cells[n];
    auto block = cg::this_thread_block();
    int t = block.thread_rank(), v = in[t];
    out[t] = sum_of(block, cells, v) + sum_of(cg::tiled_partition(block, 16), cells + t / 16 * 16, v);
    auto warp = cg::tiled_partition<32>(block);
    auto four = cg::tiled_partition<4>(warp);
    out[n + t] = cg::inclusive_scan(warp, v) + 10000 * cg::exclusive_scan(four, v % 10, cg::plus<int>());
    out[2 * n + t] = four.ballot(v % 2) + 16 * four.meta_group_rank() + 256 * four.meta_group_size() + 4096 * four.any(v > 90) +
                     8192 * four.match_any(v % 2) + 1000000 * (int)cg::this_grid().thread_rank();
    Extent extent = cg::reduce(four, Extent{(short)v, (float)v}, [](Extent a, Extent b) { return Extent{(short)min(a.low, b.low), fmaxf(a.high, b.high)}; });
    out[3 * n + t] = extent.low + 100 * (int)extent.high + 10000 * (int)four.shfl_up(0.5 * v, 1) + 1000000 * warp.shfl_down(v, 5);
    cg::coalesced_group side = cg::binary_partition(warp, v % 3 == 0), same = cg::labeled_partition(warp, v % 4);
    out[4 * n + t] = side.thread_rank() + 100 * side.size() + 10000 * cg::reduce(side, v, cg::plus<int>());
    out[5 * n + t] = same.shfl(v, 0) + 100 * cg::exclusive_scan(same, 1) + 10000 * (same.ballot(v > 50) % 1000);
    if (v % 2) {
        cg::coalesced_group active = cg::coalesced_threads();
        if (active.thread_rank() == 0) atomicAdd(count, active.size());
    }
    cg::sync(block);
}

int main() {
    int *in = device_random<int>(n, 0, 99), *out = device_zeros<int>(6 * n), *count = device_zeros<int>(1);
    choices<<<1, n>>>(in, out);
    const char *names[] = {"conditional", "logical", "switch", "paired", "any group", "scans", "votes", "structs", "binary", "labeled"};
    for (int i = 0; i < 4; i++) list(names[i], out + i * n, n);
    groups<<<1, dim3(16, 4)>>>(in, out, count);
    for (int i = 0; i < 6; i++) list(names[4 + i], out + i * n, n);
    list("coalesced", count, 1);
    return finish();
}
