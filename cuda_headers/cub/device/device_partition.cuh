#pragma once

#include "device_select.cuh"

namespace cu2cl::parallel {

/// The items that are not chosen fill the output from its end.
template <class In, class Out, class CountOut>
struct Partition {
    In in;
    Out out;
    CountOut count_out;
    Index last;

    __device__ void operator()(Index i, unsigned before, unsigned through) {
        out[through != before ? Index(before) : last - (i - before)] = in[i];
        if (i == last) count_out[0] = through;
    }
};

}  // namespace cu2cl::parallel

namespace cub {

struct DevicePartition {
    template <class In, class Flags, class Out, class CountOut>
    static cudaError_t Flagged(void* scratch, size_t& bytes, In in, Flags flags, Out out, CountOut count_out,
                               long long count, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            const Partition<unwrapped_t<In>, unwrapped_t<Out>, unwrapped_t<CountOut>> store{
                unwrap(in), unwrap(out), unwrap(count_out), count - 1};
            enqueue_scan(queue, enqueue_flags(queue, unwrap(flags), count), count, std::plus<unsigned>(), 0u, true,
                         store);
            if (count <= 0) enqueue_copy(queue, Repeated<int>{0}, 1, store.count_out);
        });
    }

    template <class In, class Out, class CountOut, class Predicate>
    static cudaError_t If(void* scratch, size_t& bytes, In in, Out out, CountOut count_out, long long count,
                          Predicate predicate, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return Flagged(scratch, bytes, in, tested(unwrap(in), predicate), out, count_out, count, stream);
    }
};

}  // namespace cub
