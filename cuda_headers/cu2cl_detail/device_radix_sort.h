// A stable sort of numbers, eight bits a pass: count each tile's digits, scan the counts, and move the tiles.
#pragma once

#include "cub_call.h"
#include "device_scan.h"
#include "radix_rank.h"

namespace cu2cl::parallel {

constexpr int radix_bits = 8;
static_assert(1 << radix_bits == block_threads, "each thread looks after one digit");

template <class Key>
constexpr int radix_items = sizeof(Key) <= 4 ? 15 : 9;

/// `counts` has a row for each digit, and a column for each tile.
template <class Key>
__global__ void count_digits(const Key* keys, Index count, Digit digit, unsigned* counts) {
    constexpr int items = radix_items<Key>;
    __shared__ unsigned seen[block_threads];
    const int rank = threadIdx.x, size = items_in_tile<block_threads * items>(count);
    const Key* tile = keys + Index(blockIdx.x) * (block_threads * items);
    int digits[items];
    seen[rank] = 0;
#pragma unroll
    for (int k = 0; k < items; ++k) digits[k] = digit.of(tile[min(rank + k * block_threads, size - 1)]);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < items; ++k) {
        if (rank + k * block_threads < size) atomicAdd(&seen[digits[k]], 1u);
    }
    __syncthreads();
    counts[Index(rank) * gridDim.x + blockIdx.x] = seen[rank];
}

template <class Key, class Value>
struct RadixTile {
    static constexpr int size = block_threads * radix_items<Key>;
    Key keys[size];
    /// Where in the tile each key came from. The values stay where they are until the end.
    unsigned short origins[is_given<Value> ? size : 1];
    RankStorage<block_threads> ranking;
};

/// Orders the tile by one half of the digit. The places past `size` stay last.
template <int Shift, class Key, class Value>
__device__ void order_tile(RadixTile<Key, Value>& tile, int size, Digit digit) {
    constexpr int items = radix_items<Key>;
    const int first = threadIdx.x * items;
    Key keys[items];
    int digits[items], places[items], origins[items];
#pragma unroll
    for (int k = 0; k < items; ++k) {
        keys[k] = tile.keys[first + k];
        digits[k] = first + k < size ? digit.of(keys[k]) >> Shift & 15 : 15;
        if constexpr (is_given<Value>) origins[k] = Shift == 0 ? first + k : tile.origins[first + k];
    }
    radix_rank(tile.ranking, threadIdx.x, digits, places);
#pragma unroll
    for (int k = 0; k < items; ++k) {
        tile.keys[places[k]] = keys[k];
        if constexpr (is_given<Value>) tile.origins[places[k]] = origins[k];
    }
    __syncthreads();
}

/// `starts` is the exclusive scan of the counts.
template <class Key, class Value>
__global__ void move_by_digit(const Key* keys, Key* keys_out, const Value* values, Value* values_out, Index count,
                              Digit digit, const unsigned* starts) {
    constexpr int items = radix_items<Key>;
    __shared__ RadixTile<Key, Value> tile;
    __shared__ unsigned offsets[block_threads];
    const int rank = threadIdx.x, size = items_in_tile<block_threads * items>(count);
    offsets[rank] = starts[Index(rank) * gridDim.x + blockIdx.x];
    load_tile<block_threads, items>(tile.keys, keys, size);
    order_tile<0>(tile, size, digit);
    order_tile<4>(tile, size, digit);
#pragma unroll
    for (int k = 0; k < items; ++k) {
        const int i = rank + k * block_threads;
        if (i > 0 && i < size && digit.of(tile.keys[i]) != digit.of(tile.keys[i - 1]))
            offsets[digit.of(tile.keys[i])] -= i;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < items; ++k) {
        const int i = rank + k * block_threads;
        if (i < size) {
            const unsigned place = offsets[digit.of(tile.keys[i])] + i;
            keys_out[place] = tile.keys[i];
            if constexpr (is_given<Value>)
                values_out[place] = values[Index(blockIdx.x) * (block_threads * items) + tile.origins[i]];
        }
    }
}

/// The arrays that a sort's passes take turns to write, so that the last writes `out`. `in` may be `out`.
template <class T>
struct SortBuffers {
    const T* in;
    T* out;
    T* spare;

    CU2CL_HD T* target(int passes_left) const { return passes_left % 2 == 1 ? out : spare; }

    /// Keeps the first pass from writing what it reads.
    void prepare(Queue& queue, Index count, int passes) {
        if (!is_given<T> || !queue.is_real) return;
        if (passes == 0) return enqueue_copy(queue, in, count, out);
        if (in != target(passes)) return;
        enqueue_copy(queue, in, count, target(passes + 1));
        in = target(passes + 1);
    }
};

template <class T>
SortBuffers<T> sort_buffers(Queue& queue, const T* in, T* out, Index count) {
    return {in, out, is_given<T> ? queue.take<T>(count) : nullptr};
}

inline int radix_passes(int begin_bit, int end_bit) { return int(parts_of(end_bit - begin_bit, radix_bits)); }

template <class Key, class Value>
void enqueue_radix_sort(Queue& queue, SortBuffers<Key> keys, SortBuffers<Value> values, Index count, int begin_bit,
                        int end_bit, bool is_descending) {
    if (begin_bit < 0 || begin_bit > end_bit || end_bit > int(8 * sizeof(Key)))
        return queue.note(cudaErrorInvalidValue);
    queue.require_small(count);
    if (count <= 0) return;
    const Index tiles = parts_of(count, block_threads * radix_items<Key>);
    unsigned* counts = queue.take<unsigned>(tiles * block_threads);
    const auto scan_counts = [&](Queue& on) {
        enqueue_scan(on, counts, tiles * block_threads, std::plus<unsigned>(), 0u, true,
                     StoreScan<unsigned*>{counts, false});
    };
    if (!queue.is_real) return scan_counts(queue);

    int passes = radix_passes(begin_bit, end_bit);
    keys.prepare(queue, count, passes);
    values.prepare(queue, count, passes);
    for (int bit = begin_bit; passes > 0; bit += radix_bits, --passes) {
        const Digit digit = digit_at(bit, radix_bits, end_bit, is_descending);
        count_digits<Key><<<tiles, block_threads, 0, queue.stream>>>(keys.in, count, digit, counts);
        // A copy, so that every pass takes the same scratch memory.
        Queue for_scan = queue;
        scan_counts(for_scan);
        move_by_digit<Key, Value><<<tiles, block_threads, 0, queue.stream>>>(
            keys.in, keys.target(passes), values.in, values.target(passes), count, digit, counts);
        keys.in = keys.target(passes);
        values.in = values.target(passes);
    }
}

}  // namespace cu2cl::parallel
