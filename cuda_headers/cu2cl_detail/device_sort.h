// Stable sorts by any comparison, by merging.
#pragma once

#include "device_radix_sort.h"

namespace cu2cl::parallel {

constexpr int merge_items = 8;

/// Merges neighbouring sorted runs of `width` items. Each call makes `merge_items` items of the output.
template <class Key, class Value, class Less>
struct MergeRuns {
    const Key* keys;
    Key* keys_out;
    const Value* values;
    Value* values_out;
    Index count;
    Index width;
    Less less;

    __device__ bool is_less(Index a, Index b) {
        Key left = keys[a], right = keys[b];
        return less(left, right);
    }

    __device__ void make(Index from, Index to) {
        const Index begin = from & -(2 * width), middle = min(begin + width, count), end = min(middle + width, count);
        // Finds how much of the left run comes before `from`.
        Index left = max(begin, from - (end - middle)), limit = min(from, middle);
        while (left < limit) {
            const Index guess = (left + limit) / 2;
            if (is_less(middle + (from - guess) - 1, guess)) {
                limit = guess;
            } else {
                left = guess + 1;
            }
        }
        for (Index right = middle + (from - left); from < to; ++from) {
            const Index next = left == middle || (right < end && is_less(right, left)) ? right++ : left++;
            keys_out[from] = keys[next];
            if constexpr (is_given<Value>) values_out[from] = values[next];
        }
    }

    __device__ void operator()(Index part) {
        const Index end = min((part + 1) * merge_items, count), step = min(2 * width, Index(merge_items));
        for (Index from = part * merge_items; from < end; from += step) make(from, min(from + step, end));
    }
};

template <class Key, class Value, class Less>
void enqueue_merge_sort(Queue& queue, SortBuffers<Key> keys, SortBuffers<Value> values, Index count, Less less) {
    int passes = 0;
    while (Index(1) << passes < count) ++passes;
    keys.prepare(queue, count, passes);
    values.prepare(queue, count, passes);
    for (Index width = 1; passes > 0; width *= 2, --passes) {
        const MergeRuns<Key, Value, Less> merge{
            keys.in, keys.target(passes), values.in, values.target(passes), count, width, less};
        enqueue_each(queue, parts_of(count, merge_items), merge);
        keys.in = merge.keys_out;
        values.in = merge.values_out;
    }
}

constexpr int segment_threads = 64;

/// A block merges each segment, through all the widths of its runs.
template <class Key, class Value, class Begins, class Ends, class Less>
__global__ void sort_segments(SortBuffers<Key> keys, SortBuffers<Value> values, Begins begins, Ends ends, Less less) {
    const Index begin = begins[blockIdx.x], count = Index(ends[blockIdx.x]) - begin;
    int passes = 0;
    while (Index(1) << passes < count) ++passes;
    // The passes take turns with the arrays, and the last must write the output.
    for (Index i = begin + threadIdx.x; i < begin + count; i += segment_threads) {
        keys.target(passes + 1)[i] = keys.in[i];
        if constexpr (is_given<Value>) values.target(passes + 1)[i] = values.in[i];
    }
    for (Index width = 1; passes > 0; width *= 2, --passes) {
        __syncthreads();
        const Index first_value = is_given<Value> ? begin : 0;
        MergeRuns<Key, Value, Less> merge{keys.target(passes + 1) + begin,
                                          keys.target(passes) + begin,
                                          values.target(passes + 1) + first_value,
                                          values.target(passes) + first_value,
                                          count,
                                          width,
                                          less};
        for (Index part = threadIdx.x; part * merge_items < count; part += segment_threads) merge(part);
    }
}

template <class Key, class Value, class Begins, class Ends, class Less>
void enqueue_sort_segments(Queue& queue, SortBuffers<Key> keys, SortBuffers<Value> values, Index segments,
                           Begins begins, Ends ends, Less less) {
    if (segments > INT_MAX) return queue.note(cudaErrorInvalidValue);
    if (!queue.is_real) return;
    sort_segments<Key, Value, Begins, Ends, Less>
        <<<segments, segment_threads, 0, queue.stream>>>(keys, values, begins, ends, less);
}

}  // namespace cu2cl::parallel
