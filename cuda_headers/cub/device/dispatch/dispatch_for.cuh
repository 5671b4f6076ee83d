#pragma once

#include "../../../cu2cl_detail/cub_call.h"

CUB_NAMESPACE_BEGIN
namespace detail::for_each {

template <class Offset, class Op>
struct WithOffset {
    Op op;
    __device__ void operator()(cu2cl::parallel::Index i) { op(Offset(i)); }
};

template <class Offset, class Op>
struct dispatch_t {
    static cudaError_t dispatch(Offset count, Op op, cudaStream_t stream) {
        return cu2cl::parallel::call_for_each(count, WithOffset<Offset, Op>{op}, stream);
    }
};

}  // namespace detail::for_each
CUB_NAMESPACE_END
