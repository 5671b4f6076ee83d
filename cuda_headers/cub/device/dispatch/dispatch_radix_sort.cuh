#pragma once

#include <cub/block/radix_rank_sort_operations.cuh>

#include "../../../cu2cl_detail/device_sort.h"

CUB_NAMESPACE_BEGIN
namespace detail::radix_sort {

/// The order that a radix sort gives, for those that are done by merging: of segments, and of keys that are no numbers.
template <class Key, class Decomposer = identity_decomposer_t>
struct BitOrder {
    int begin_bit, end_bit;
    bool is_descending;
    Decomposer decomposer;

    __device__ bool operator()(Key a, Key b) const { return is_descending ? is_less(b, a) : is_less(a, b); }

    __device__ bool is_less(Key a, Key b) const {
        if constexpr (cu2cl::parallel::has_radix<Key>) {
            using Bits = decltype(cu2cl::parallel::ordered_bits(a));
            const Bits mask = ~(~Bits(0) << (end_bit - begin_bit)) << begin_bit;
            return (cu2cl::parallel::ordered_bits(a) & mask) < (cu2cl::parallel::ordered_bits(b) & mask);
        } else {
            for (int end = end_bit; end > begin_bit; end -= 16) {
                const unsigned left = digit(a, end), right = digit(b, end);
                if (left != right) return left < right;
            }
            return false;
        }
    }

    /// Up to 16 bits below `end`.
    __device__ unsigned digit(Key key, int end) const {
        using Traits = radix::traits_t<Key>;
        using Extractor = ::std::conditional_t<radix::is_fundamental_type<Key>::value, ShiftDigitExtractor<Key>, void>;
        auto bits = Traits::bit_ordered_conversion_policy::to_bit_ordered(
            decomposer, reinterpret_cast<typename Traits::bit_ordered_type&>(key));
        const int begin = max(begin_bit, end - 16);
        return Traits::template digit_extractor<Extractor>(begin, end - begin, decomposer).Digit(bits);
    }
};

/// If the input may be overwritten, it serves as the spare array. `ends_in_input` needs that.
template <class T>
cu2cl::parallel::SortBuffers<T> buffers_of(cu2cl::parallel::Queue& queue, DoubleBuffer<T>& items, long long count,
                                           bool may_overwrite, bool ends_in_input = false) {
    T *input = items.Current(), *other = items.Alternate();
    if (queue.is_real && !ends_in_input) items.selector ^= 1;
    if (ends_in_input) return {input, input, other};
    if (may_overwrite) return {input, other, input};
    return cu2cl::parallel::sort_buffers<T>(queue, input, other, count);
}

}  // namespace detail::radix_sort

template <SortOrder Order, class Key, class Value, class Offset, class Decomposer = detail::identity_decomposer_t>
struct DispatchRadixSort {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                                Offset count, int begin_bit, int end_bit, bool may_overwrite, cudaStream_t stream,
                                Decomposer decomposer = {}) {
        using namespace cu2cl::parallel;
        using namespace detail::radix_sort;
        constexpr bool is_descending = Order == SortOrder::Descending;
        const bool stays = may_overwrite && radix_passes(begin_bit, end_bit) % 2 == 0;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            const auto key_buffers = buffers_of(queue, keys, count, may_overwrite, stays);
            const auto value_buffers = buffers_of(queue, values, count, may_overwrite, stays);
            if constexpr (has_radix<Key>) {
                enqueue_radix_sort(queue, key_buffers, value_buffers, count, begin_bit, end_bit, is_descending);
            } else {
                enqueue_merge_sort(queue, key_buffers, value_buffers, count,
                                   BitOrder<Key, Decomposer>{begin_bit, end_bit, is_descending, decomposer});
            }
        });
    }
};

template <SortOrder Order, class Key, class Value, class Begins, class Ends, class Offset>
struct DispatchSegmentedRadixSort {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                                long long count, long long segments, Begins begins, Ends ends, int begin_bit,
                                int end_bit, bool may_overwrite, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        using namespace detail::radix_sort;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            if (count <= 0 || segments <= 0) return;
            const auto key_buffers = buffers_of(queue, keys, count, may_overwrite);
            const auto value_buffers = buffers_of(queue, values, count, may_overwrite);
            enqueue_sort_segments(queue, key_buffers, value_buffers, segments, values_of(begins), values_of(ends),
                                  BitOrder<Key>{begin_bit, end_bit, Order == SortOrder::Descending, {}});
        });
    }
};

CUB_NAMESPACE_END
