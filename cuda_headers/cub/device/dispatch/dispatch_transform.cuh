#pragma once

#include <thrust/detail/raw_reference_cast.h>
#include <cuda/std/tuple>

#include "../../../cu2cl_detail/cub_call.h"

namespace cu2cl::parallel {

/// Each input adds its item to the arguments, and passes them on.
template <class... In>
struct Inputs {
    template <class Out, class Op, class... Items>
    __device__ void apply(Index i, Out& out, Op& op, Items&&... items) {
        out[i] = op(static_cast<Items&&>(items)...);
    }
};

template <class In, class... More>
struct Inputs<In, More...> {
    In in;
    Inputs<More...> more;
    Inputs(In first, More... others) : in(first), more{others...} {}

    template <class Out, class Op, class... Items>
    __device__ void apply(Index i, Out& out, Op& op, Items&&... items) {
        if constexpr (std::is_pointer_v<In>) {
            more.apply(i, out, op, static_cast<Items&&>(items)..., in[i]);
        } else {
            more.apply(i, out, op, static_cast<Items&&>(items)..., THRUST_NS_QUALIFIER::raw_reference_cast(in[i]));
        }
    }
};

template <class Op, class Out, class... In>
struct Transform {
    Inputs<In...> inputs;
    Out out;
    Op op;
    __device__ void operator()(Index i) { inputs.apply(i, out, op); }
};

}  // namespace cu2cl::parallel

CUB_NAMESPACE_BEGIN
namespace detail::transform {

enum class requires_stable_address { no, yes };

template <requires_stable_address, class Offset, class Tuple, class Out, class Op>
struct dispatch_t {
    static cudaError_t dispatch(Tuple inputs, Out out, Offset count, Op op, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        const auto run = [&](auto... in) {
            using Step = Transform<Op, decltype(unwrap(out)), decltype(unwrap(in))...>;
            return call_for_each(count, Step{{unwrap(in)...}, unwrap(out), op}, stream);
        };
        return ::cuda::std::apply(run, inputs);
    }
};

}  // namespace detail::transform
CUB_NAMESPACE_END
