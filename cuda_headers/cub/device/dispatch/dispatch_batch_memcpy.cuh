#pragma once

#include "../../../cu2cl_detail/cub_call.h"

namespace cu2cl::parallel {

constexpr int threads_per_range = 32;

template <bool IsBytes, class Sources, class Targets, class Sizes>
struct CopyRanges {
    Sources sources;
    Targets targets;
    Sizes sizes;

    template <class In, class Out>
    __device__ static void copy(In in, Out out, Index first, Index size) {
        for (Index i = first; i < size; i += threads_per_range) out[i] = in[i];
    }

    __device__ void operator()(Index thread) {
        const Index range = thread / threads_per_range, first = thread % threads_per_range, size = sizes[range];
        if (first >= size) return;
        if constexpr (IsBytes) {
            copy((const char*)sources[range], (char*)targets[range], first, size);
        } else {
            copy(sources[range], targets[range], first, size);
        }
    }
};

}  // namespace cu2cl::parallel

CUB_NAMESPACE_BEGIN

enum class CopyAlg { Memcpy, Copy };

namespace detail {

template <class Sources, class Targets, class Sizes, class BlockOffset, CopyAlg Kind>
struct DispatchBatchMemcpy {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, Sources sources, Targets targets, Sizes sizes,
                                long long ranges, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        using Step = CopyRanges<Kind == CopyAlg::Memcpy, decltype(values_of(sources)), decltype(values_of(targets)),
                                decltype(values_of(sizes))>;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_each(queue, ranges * threads_per_range,
                         Step{values_of(sources), values_of(targets), values_of(sizes)});
        });
    }
};

}  // namespace detail
CUB_NAMESPACE_END
