#pragma once

#include "../../cu2cl_detail/block_collectives.h"
#include "../../cu2cl_detail/neighbours.h"
#include "../util_type.cuh"

namespace cub {

template <class T, int X, int Y = 1, int Z = 1>
class BlockDiscontinuity {
public:
    struct TempStorage {
        cu2cl::parallel::Slots<T, X * Y * Z> lasts, firsts;
    };
    CU2CL_BLOCK_COLLECTIVE(BlockDiscontinuity)

    template <int Items, class Flag, class Op>
    __device__ void FlagHeads(Flag (&flags)[Items], T (&input)[Items], Op op) {
        cu2cl::parallel::with_left(shared_.lasts, rank(), input, input[0], false, Store<Flag, Op>{flags, op, true});
        if (rank() == 0) flags[0] = 1;
    }

    template <int Items, class Flag, class Op>
    __device__ void FlagHeads(Flag (&flags)[Items], T (&input)[Items], Op op, T before_tile) {
        cu2cl::parallel::with_left(shared_.lasts, rank(), input, before_tile, true, Store<Flag, Op>{flags, op, true});
    }

    template <int Items, class Flag, class Op>
    __device__ void FlagTails(Flag (&flags)[Items], T (&input)[Items], Op op) {
        cu2cl::parallel::with_right(shared_.firsts, rank(), input, input[0], false, Store<Flag, Op>{flags, op, false});
        if (rank() == X * Y * Z - 1) flags[Items - 1] = 1;
    }

    template <int Items, class Flag, class Op>
    __device__ void FlagTails(Flag (&flags)[Items], T (&input)[Items], Op op, T after_tile) {
        cu2cl::parallel::with_right(shared_.firsts, rank(), input, after_tile, true, Store<Flag, Op>{flags, op, false});
    }

    template <int Items, class Flag, class Op>
    __device__ void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items], T (&input)[Items], Op op) {
        FlagHeads(heads, input, op);
        FlagTails(tails, input, op);
    }

private:
    template <class Flag, class Op>
    struct Store {
        Flag* flags;
        Op op;
        bool is_head;
        __device__ void operator()(int k, T item, T other) { flags[k] = is_head ? op(other, item) : op(item, other); }
    };
};

}  // namespace cub
