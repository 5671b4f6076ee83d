#pragma once

#include "../../../cu2cl_detail/cub_call.h"

namespace cu2cl::parallel {

/// Each thread takes `Run` items, going away from their neighbours' side, so that it can overwrite them. `edges[run]`
/// is the neighbour of its first. The item without a neighbour is copied.
template <int Run, class In, class Edges, class Out, class Op>
struct Subtract {
    In in;
    Edges edges;
    Out out;
    Op op;
    Index count;
    bool is_reversed;

    __device__ void operator()(Index run) {
        auto neighbour = edges[run];
        for (Index step = run * Run; step < count && step < (run + 1) * Run; ++step) {
            const Index i = is_reversed ? count - 1 - step : step;
            auto own = in[i];
            if (step == 0) {
                out[i] = own;
            } else {
                out[i] = op(own, neighbour);
            }
            neighbour = own;
        }
    }
};

template <int Run, class In>
struct RunEdges {
    In in;
    Index count;
    bool is_reversed;

    __device__ auto operator[](Index run) {
        const Index step = run == 0 ? 0 : run * Run - 1;
        return in[is_reversed ? count - 1 - step : step];
    }
};

}  // namespace cu2cl::parallel

CUB_NAMESPACE_BEGIN

enum class ReadOption { Left, Right };

template <class In, class Out, class Op, class Offset, MayAlias Aliasing, ReadOption Side>
struct DispatchAdjacentDifference {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, In in, Out out, Offset count, Op op,
                                cudaStream_t stream) {
        using namespace cu2cl::parallel;
        constexpr int run = Aliasing == MayAlias::Yes ? 32 : 1;
        const Index runs = parts_of(count, run);
        using Items = decltype(values_of(in));
        const RunEdges<run, Items> edges{values_of(in), Index(count), Side == ReadOption::Right};
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            const auto subtract = [&](auto neighbours) {
                using Step = Subtract<run, Items, decltype(neighbours), decltype(unwrap(out)), Op>;
                enqueue_each(queue, runs, Step{edges.in, neighbours, unwrap(out), op, edges.count, edges.is_reversed});
            };
            if constexpr (Aliasing == MayAlias::Yes) {
                value_t<In>* saved = queue.take<value_t<In>>(runs);
                enqueue_copy(queue, edges, runs, saved);
                subtract(saved);
            } else {
                subtract(edges);
            }
        });
    }
};

CUB_NAMESPACE_END
