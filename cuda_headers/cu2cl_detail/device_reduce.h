// Reduction over a device. The operation must be commutative, as in CUB and Thrust.
#pragma once

#include "block_collectives.h"
#include "queue.h"

namespace cu2cl::parallel {

template <class T>
constexpr int reduce_threads = sizeof(T) <= 64 ? block_threads : 32;

/// Gives thread 0 the total of a range that is not empty.
template <class T, class In, class Op>
__device__ T reduce_range(In& in, Index begin, Index end, Op op) {
    constexpr int threads = reduce_threads<T>, batch = sizeof(T) <= 8 ? 8 : 1;
    __shared__ ReduceStorage<T, threads> storage;
    Index i = begin + threadIdx.x;
    T total(in[i < end ? i : begin]);
    // Several loads are under way at once.
    for (i += threads; i + (batch - 1) * threads < end; i += batch * threads) {
#pragma unroll
        for (int k = 0; k < batch; ++k) {
            T next(in[i + k * threads]);
            total = op(total, next);
        }
    }
#pragma unroll 1
    for (; i < end; i += threads) {
        T next(in[i]);
        total = op(total, next);
    }
    return block_reduce(storage, threadIdx.x, total, end - begin < threads ? int(end - begin) : threads, op);
}

template <class T, class In, class Op>
__global__ void reduce_chunks(In in, Index count, Index chunk, Op op, T* totals) {
    const Index begin = blockIdx.x * chunk;
    T total = reduce_range<T>(in, begin, count - begin < chunk ? count : begin + chunk, op);
    if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

/// For `count` totals, which may be 0; there is memory for one even then.
template <class T, class Op, class Out>
__global__ void reduce_totals(const T* totals, int count, Op op, T initial, bool has_initial, Out out) {
    T total = reduce_range<T>(totals, 0, count, op);
    if (threadIdx.x == 0) out[0] = count == 0 ? initial : has_initial ? T(op(initial, total)) : total;
}

/// Without `has_initial`, `initial` is only the result for no items.
template <class T, class In, class Op, class Out>
void enqueue_reduce(Queue& queue, In items, Index count, Op op, T initial, bool has_initial, Out out) {
    constexpr int threads = reduce_threads<T>, most_chunks = 1024;
    const auto in = as_input(items);
    const Index step = 32 * threads, chunk = count > 0 ? parts_of(count, step * most_chunks) * step : 1;
    const int chunks = count > 0 ? int(parts_of(count, chunk)) : 0;
    // Never less memory for more items, since programs ask for the size once, with their largest count.
    T* totals = queue.take<T>(count < step * most_chunks ? chunks : most_chunks);
    if (!queue.is_real) return;
    using Items = std::remove_const_t<decltype(in)>;
    if (chunks > 0) reduce_chunks<T, Items, Op><<<chunks, threads, 0, queue.stream>>>(in, count, chunk, op, totals);
    reduce_totals<T, Op, Out><<<1, threads, 0, queue.stream>>>(totals, chunks, op, initial, has_initial, out);
}

/// Reads nothing for an empty segment, whose offset may be the input's end.
template <class T, class In>
struct SegmentItems {
    In in;
    T initial;
    bool is_empty;
    __device__ T operator[](Index i) { return is_empty ? initial : T(in[i]); }
};

template <class T, class In, class Begins, class Ends, class Op, class Out>
__global__ void reduce_segments(In in, Begins begins, Ends ends, Op op, T initial, bool has_initial, Out out) {
    const Index begin = begins[blockIdx.x], end = ends[blockIdx.x];
    SegmentItems<T, In> items{in, initial, end <= begin};
    T total = reduce_range<T>(items, begin, end > begin ? end : begin, op);
    if (threadIdx.x == 0) out[blockIdx.x] = end <= begin ? initial : has_initial ? T(op(initial, total)) : total;
}

template <class T, class In, class Begins, class Ends, class Op, class Out>
void enqueue_reduce_segments(Queue& queue, In in, Index segments, Begins begins, Ends ends, Op op, T initial,
                             bool has_initial, Out out) {
    if (!queue.is_real || segments <= 0) return;
    reduce_segments<T, In, Begins, Ends, Op, Out>
        <<<segments, reduce_threads<T>, 0, queue.stream>>>(in, begins, ends, op, initial, has_initial, out);
}

}  // namespace cu2cl::parallel
