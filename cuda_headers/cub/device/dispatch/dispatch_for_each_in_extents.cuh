#pragma once

#include <cub/detail/mdspan_utils.cuh>

#include "../../../cu2cl_detail/cub_call.h"

CUB_NAMESPACE_BEGIN
namespace detail::for_each_in_extents {

template <class Extents, class Op>
struct WithCoordinates {
    using Offset = typename Extents::index_type;
    Extents extents;
    Op op;

    /// The last coordinate runs fastest.
    template <class... Known>
    __device__ void call(cu2cl::parallel::Index i, cu2cl::parallel::Index rest, Known... known) {
        if constexpr (sizeof...(Known) == Extents::rank()) {
            op(Offset(i), known...);
        } else {
            const cu2cl::parallel::Index size = extents.extent(Extents::rank() - 1 - sizeof...(Known));
            call(i, rest / size, Offset(rest % size), known...);
        }
    }
    __device__ void operator()(cu2cl::parallel::Index i) { call(i, i); }
};

template <class Extents, class Op>
struct dispatch_t {
    static cudaError_t dispatch(const Extents& extents, Op op, cudaStream_t stream) {
        cu2cl::parallel::Index count = 1;
        for (::std::size_t axis = 0; axis < Extents::rank(); ++axis) count *= extents.extent(axis);
        return cu2cl::parallel::call_for_each(count, WithCoordinates<Extents, Op>{extents, op}, stream);
    }
};

}  // namespace detail::for_each_in_extents
CUB_NAMESPACE_END
