// Barriers that also wait for a number of bytes.
#pragma once

#include <cuda/__barrier/barrier_block_scope.h>

namespace cuda::device {

__device__ inline barrier<thread_scope_block>::arrival_token barrier_arrive_tx(barrier<thread_scope_block>& gate,
                                                                               std::ptrdiff_t count,
                                                                               std::ptrdiff_t bytes) {
    return gate.pay(unsigned(count) * gate.one_arrival - unsigned(bytes));
}

__device__ inline void barrier_expect_tx(barrier<thread_scope_block>& gate, std::ptrdiff_t bytes) {
    barrier_arrive_tx(gate, 0, bytes);
}

}  // namespace cuda::device
