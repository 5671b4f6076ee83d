// A stable sort by any comparison: by radix where that gives the same order, else by merging.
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
            if constexpr (is_value<Value>) values_out[from] = values[next];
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

template <class Compare, template <class> class Kind, class Key>
constexpr bool is_comparison = std::is_same_v<Compare, Kind<Key>> || std::is_same_v<Compare, Kind<void>>;

/// The items themselves if they are an array, else a copy.
template <class Iterator>
SortBuffers<value_t<Iterator>> staged(Queue& queue, Iterator items, Index count) {
    if constexpr (std::is_pointer_v<Iterator>) {
        return sort_buffers<value_t<Iterator>>(queue, items, items, count);
    } else {
        value_t<Iterator>* copy = queue.take<value_t<Iterator>>(count);
        enqueue_copy(queue, items, count, copy);
        return sort_buffers<value_t<Iterator>>(queue, copy, copy, count);
    }
}

template <class Keys, class Values, class Less>
void enqueue_sort(Queue& queue, Keys keys, Values values, Index count, Less less) {
    using Key = value_t<Keys>;
    const auto key_buffers = staged(queue, keys, count);
    const auto value_buffers = staged(queue, values, count);
    constexpr bool is_descending = is_comparison<Less, std::greater, Key>;
    if constexpr (has_radix<Key> && (is_descending || is_comparison<Less, std::less, Key>)) {
        enqueue_radix_sort(queue, key_buffers, value_buffers, count, 0, 8 * sizeof(Key), is_descending);
    } else {
        enqueue_merge_sort(queue, key_buffers, value_buffers, count, less);
    }
    enqueue_copy(queue, key_buffers.out, count, keys);
    enqueue_copy(queue, value_buffers.out, count, values);
}

}  // namespace cu2cl::parallel
