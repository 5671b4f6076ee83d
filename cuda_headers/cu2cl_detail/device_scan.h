// Prefix scans over a device: the total of each tile, a scan of those, and then each tile again. The operation need
// only be associative. The output may be the input.
#pragma once

#include "block_collectives.h"
#include "queue.h"

namespace cu2cl::parallel {

template <class T>
struct ScanTile {
    static constexpr int threads = sizeof(T) <= 64 ? block_threads : 32;
    /// Odd, so that the threads' runs begin in different banks.
    static constexpr int items = sizeof(T) <= 4 ? 15 : sizeof(T) <= 8 ? 9 : sizeof(T) <= 24 ? 3 : 1;
    static constexpr int size = threads * items;
};

template <int Size>
__device__ int items_in_tile(Index count) {
    const Index left = count - Index(blockIdx.x) * Size;
    return left < Size ? int(left) : Size;
}

/// Neighbouring threads read neighbouring items.
template <int Threads, int Items, class T, class In>
__device__ void load_tile(T* tile, In& in, int size) {
    const int rank = threadIdx.x;
    const Index first = Index(blockIdx.x) * (Threads * Items) + rank;
    if (size == Threads * Items) {
#pragma unroll
        for (int k = 0; k < Items; ++k) tile[rank + k * Threads] = in[first + k * Threads];
    } else {
#pragma unroll 1
        for (int i = 0; rank + i < size; i += Threads) tile[rank + i] = in[first + i];
    }
    __syncthreads();
}

/// The total of this thread's run of the tile. A thread without one gives an item, so that `op` never sees garbage.
template <int Items, class T, class Op>
__device__ T own_total(T* tile, int size, Op& op) {
    const int first = threadIdx.x * Items;
    return reduce_in_order<Items>(tile + (first < size ? first : 0), size - first, op);
}

template <class T, class In, class Op>
__global__ void total_tiles(In in, Op op, T* totals) {
    using Tile = ScanTile<T>;
    __shared__ Slots<T, Tile::size> tile;
    __shared__ ReduceStorage<T, Tile::threads> storage;
    load_tile<Tile::threads, Tile::items>(&tile[0], in, Tile::size);
    T total = block_reduce(storage, threadIdx.x, own_total<Tile::items>(&tile[0], Tile::size, op), Tile::threads, op);
    if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

/// Up to this many, each block adds up the totals before its own, which is quicker than a launch that scans them.
constexpr int few_tiles = 1024;

template <class T, class Op>
__device__ T total_before_block(const T* totals, Op& op) {
    constexpr int threads = ScanTile<T>::threads, run = few_tiles / threads;
    __shared__ ReduceStorage<T, threads> storage;
    __shared__ Slots<T, 1> result;
    // The first block has no use for it, and must not give `op` garbage.
    const int count = blockIdx.x > 0 ? blockIdx.x : 1, first = threadIdx.x * run;
    T own = totals[first < count ? first : 0];
    for (int k = 1; k < run; ++k) {
        if (first + k < count) own = op(own, totals[first + k]);
    }
    const T total = block_reduce(storage, threadIdx.x, own, (count + run - 1) / run, op);
    if (threadIdx.x == 0) result[0] = total;
    __syncthreads();
    return result[0];
}

/// `totals` has those of the tiles, or their inclusive scan. `emit(i, before, through)` gets the totals without and
/// with item i.
template <bool IsScanned, class T, class In, class Op, class Emit>
__global__ void scan_tiles(In in, Index count, Op op, const T* totals, T initial, bool has_initial, Emit emit) {
    using Tile = ScanTile<T>;
    __shared__ Slots<T, Tile::size> tile;
    __shared__ ScanStorage<T, Tile::threads> storage;
    const int rank = threadIdx.x, first = rank * Tile::items, size = items_in_tile<Tile::size>(count);
    T prefix = initial;
    if constexpr (IsScanned) {
        if (blockIdx.x > 0) prefix = totals[blockIdx.x - 1];
    } else {
        const T before = total_before_block(totals, op);
        if (blockIdx.x > 0) prefix = before;
    }
    load_tile<Tile::threads, Tile::items>(&tile[0], in, size);
    if (blockIdx.x > 0 && has_initial) prefix = op(initial, prefix);
    const bool has_prefix = has_initial || blockIdx.x > 0;

    T running = block_scan(storage, rank, own_total<Tile::items>(&tile[0], size, op), op).before;
    if (has_prefix) running = rank == 0 ? prefix : T(op(prefix, running));
#pragma unroll
    for (int k = 0; k < Tile::items; ++k) {
        if (first + k < size) {
            running = has_prefix || first + k > 0 ? T(op(running, tile[first + k])) : tile[0];
            tile[first + k] = running;
        }
    }
    __syncthreads();
    const Index own = Index(blockIdx.x) * Tile::size + rank;
#pragma unroll
    for (int k = 0; k < Tile::items; ++k) {
        const int i = rank + k * Tile::threads;
        if (i < size) emit(own + k * Tile::threads, i > 0 ? tile[i - 1] : prefix, tile[i]);
    }
}

template <class Out>
struct StoreScan {
    Out out;
    bool is_inclusive;

    template <class T>
    __device__ void operator()(Index i, T before, T through) {
        out[i] = is_inclusive ? through : before;
    }
};

template <class T, class In, class Op, class Emit>
void enqueue_scan(Queue& queue, In items, Index count, Op op, T initial, bool has_initial, Emit emit) {
    if (count <= 0) return;
    constexpr int threads = ScanTile<T>::threads;
    const auto in = as_input(items);
    using Items = std::remove_const_t<decltype(in)>;
    const Index tiles = parts_of(count, ScanTile<T>::size);
    // The last tile's total is of no use, so all that are added up are full.
    T* totals = tiles > 1 ? queue.take<T>(tiles - 1) : nullptr;
    if (totals) total_tiles<T, Items, Op><<<tiles - 1, threads, 0, queue.stream>>>(in, op, totals);
    const bool is_scanned = tiles == 1 || tiles > few_tiles;
    if (is_scanned) enqueue_scan<T>(queue, totals, tiles - 1, op, initial, false, StoreScan<T*>{totals, true});
    if (!queue.is_real) return;
    const auto kernel = is_scanned ? scan_tiles<true, T, Items, Op, Emit> : scan_tiles<false, T, Items, Op, Emit>;
    kernel<<<tiles, threads, 0, queue.stream>>>(in, count, op, totals, initial, has_initial, emit);
}

}  // namespace cu2cl::parallel
