// A group's asynchronous copies. They are plain ones that its threads share, so to wait for them is to meet.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

template <class Group, class T, class Bytes>
__device__ void memcpy_async(const Group& group, T* to, const T* from, const Bytes& bytes) {
    using Known = std::conditional_t<std::is_void<T>::value, char, T>;
    using Unit = std::conditional_t<alignof(Known) % 4 == 0, unsigned, unsigned char>;
    const unsigned size = (size_t)bytes, units = size / sizeof(Unit), rank = group.thread_rank(),
                   threads = group.size();
    for (unsigned i = rank; i < units; i += threads) ((Unit*)to)[i] = ((const Unit*)from)[i];
    if constexpr (sizeof(Unit) > 1) {
        for (unsigned i = units * sizeof(Unit) + rank; i < size; i += threads) ((char*)to)[i] = ((const char*)from)[i];
    }
}

// These sizes count elements.
template <class Group, class T, class Room, class Count>
__device__ void memcpy_async(const Group& group, T* to, const Room& room, const T* from, const Count& count) {
    cooperative_groups::memcpy_async(group, to, from, min((size_t)room, (size_t)count) * sizeof(T));
}

template <class Group>
__device__ void wait(const Group& group) {
    group.sync();
}

template <unsigned Pending, class Group>
__device__ void wait_prior(const Group& group) {
    group.sync();
}

}  // namespace cooperative_groups
