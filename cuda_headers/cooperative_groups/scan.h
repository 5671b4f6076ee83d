// Prefix sums within a tile or a coalesced group.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Operation operation = {}) {
    // A bound that is the same for all groups keeps the whole block in step.
    constexpr unsigned largest = details::largest_size<Group>;
    for (unsigned distance = 1; distance < largest; distance *= 2) {
        const T earlier = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = operation(value, earlier);
    }
    return value;
}

template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Operation operation = {}) {
    const T earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? T{} : earlier;
}

}  // namespace cooperative_groups
