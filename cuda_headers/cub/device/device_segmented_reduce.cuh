#pragma once

#include "../../cu2cl_detail/cub_call.h"
#include "../../cu2cl_detail/device_reduce.h"

namespace cub {

struct DeviceSegmentedReduce {
    template <class In, class Out, class Begins, class Ends, class Op, class T>
    static cudaError_t Reduce(void* scratch, size_t& bytes, In in, Out out, long long segments, Begins begins,
                              Ends ends, Op op, T initial, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_reduce_segments<total_t<Op, T, In>>(queue, unwrap(in), segments, unwrap(begins), unwrap(ends), op,
                                                        initial, unwrap(out));
        });
    }

    template <class In, class Out, class Begins, class Ends>
    static cudaError_t Sum(void* scratch, size_t& bytes, In in, Out out, long long segments, Begins begins, Ends ends,
                           cudaStream_t stream = nullptr) {
        return Reduce(scratch, bytes, in, out, segments, begins, ends, cub::Sum(), cu2cl::parallel::output_t<Out, In>(),
                      stream);
    }

    template <class In, class Out, class Begins, class Ends>
    static cudaError_t Min(void* scratch, size_t& bytes, In in, Out out, long long segments, Begins begins, Ends ends,
                           cudaStream_t stream = nullptr) {
        using Limits = cuda::std::numeric_limits<cu2cl::parallel::value_t<In>>;
        static_assert(Limits::is_specialized, "use Reduce, with an initial value");
        return Reduce(scratch, bytes, in, out, segments, begins, ends, cub::Min(), (Limits::max)(), stream);
    }

    template <class In, class Out, class Begins, class Ends>
    static cudaError_t Max(void* scratch, size_t& bytes, In in, Out out, long long segments, Begins begins, Ends ends,
                           cudaStream_t stream = nullptr) {
        using Limits = cuda::std::numeric_limits<cu2cl::parallel::value_t<In>>;
        static_assert(Limits::is_specialized, "use Reduce, with an initial value");
        return Reduce(scratch, bytes, in, out, segments, begins, ends, cub::Max(), Limits::lowest(), stream);
    }
};

}  // namespace cub
