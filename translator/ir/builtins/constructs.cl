//@ cu2cl_fail
// Fails the launch. Only the first thread says why.
void cu2cl_fail(__global uint* log_words, __constant const char* cause) {
    if (atomic_max(log_words + 2, 2u) != 0) return;
    __constant const char* format = "%s.\n";
    uint words = cu2cl_text_words_constant(format) + cu2cl_text_words_constant(cause);
    __global uint* item = cu2cl_log_reserve(log_words, 2, words);
    if (item) cu2cl_log_text_constant(cu2cl_log_text_constant(item, format), cause);
}

//@ CU2CL_FRAMES
// How deep a recursion may go. The runtime defines cudaLimitStackSize; the rest is for frames larger than nvcc's.
#ifndef CU2CL_STACK_BYTES
#define CU2CL_STACK_BYTES 1024
#endif
#define CU2CL_FRAMES(frame_bytes) ((2 * CU2CL_STACK_BYTES + 2048) / (frame_bytes) + 2)

//@ CU2CL_HEAP_BITS
// The heap begins with these words, and a bit for each of its units of 16 bytes. A block's first unit and its length
// stand in the 16 bytes before what malloc returns.
enum { CU2CL_HEAP_UNITS, CU2CL_HEAP_DATA, CU2CL_HEAP_DRAWN, CU2CL_HEAP_USED, CU2CL_HEAP_BITS };

//@ cu2cl_heap_mask
// The bits of units `at` to `end` that lie in the word of `at`.
uint cu2cl_heap_mask(uint at, uint end) {
    return (~0u << at % 32) & (end - at / 32 * 32 >= 32 ? ~0u : (1u << end % 32) - 1);
}

//@ cu2cl_heap_release +loop
void cu2cl_heap_release(__global volatile uint* bits, uint first, uint end) {
    for (uint at = first; at < end; at = at / 32 * 32 + 32) atomic_and(bits + at / 32, ~cu2cl_heap_mask(at, end));
}

//@ cu2cl_heap_claim +loop
// Returns the first of `count` free units that it has taken, from `first` on and below `limit`; else `limit`.
uint cu2cl_heap_claim(__global volatile uint* bits, uint first, uint limit, uint count) {
    uint at = first;
    while (first <= limit - count) {
        const uint end = first + count, mask = cu2cl_heap_mask(at, end);
        const uint word = bits[at / 32];
        uint taken = word == ~0u ? word : word & mask;
        if (taken == 0) {
            taken = atomic_or(bits + at / 32, mask) & mask;
            if (taken != 0) atomic_and(bits + at / 32, ~(mask & ~taken));
        }
        if (taken != 0) {
            cu2cl_heap_release(bits, first, at);
            first = at = at / 32 * 32 + 32 - clz(taken);
        } else {
            at = at / 32 * 32 + 32;
            if (at >= end) return first;
        }
    }
    return limit;
}

//@ cu2cl_malloc
// No thread waits for another. Each begins its search at a place of its own, in a part of the heap that is at least
// twice what is in use, so that small blocks stay together. Large ones take the first gap.
__global void* cu2cl_malloc(__global uint* heap, ulong bytes, uint alignment) {
    const uint units = heap[CU2CL_HEAP_UNITS], padding = max(alignment, 16u) / 16;
    if (bytes / 16 + 1 + padding > units) return 0;
    const uint count = (uint)((max(bytes, 1UL) + 15) / 16) + padding;
    const uint used = atomic_add(heap + CU2CL_HEAP_USED, count);
    const uint window = min(0x80000000u >> (clz(2 * min(used, units / 2) + 1024) - 1), units);
    const bool is_small = count <= units / 1024;
    const uint hint = is_small ? atomic_add(heap + CU2CL_HEAP_DRAWN, count) % window : 0;
    uint first = cu2cl_heap_claim(heap + CU2CL_HEAP_BITS, hint, units, count);
    if (first == units && hint != 0) first = cu2cl_heap_claim(heap + CU2CL_HEAP_BITS, 0, units, count);
    if (first == units) {
        atomic_sub(heap + CU2CL_HEAP_USED, count);
        return 0;
    }
    // The next search need not cross the same blocks again.
    if (is_small && first != hint) atomic_add(heap + CU2CL_HEAP_DRAWN, first - hint);
    cu2cl_threadfence();
    const size_t unit = (first + padding) / padding * padding;
    __global volatile uint* block = heap + heap[CU2CL_HEAP_DATA] + 4 * unit;
    block[-4] = first;
    block[-3] = count;
    block[-2] = ~(first + count);
    return (__global void*)block;
}

//@ cu2cl_free_$S S=private,local,constant
void cu2cl_free_$S(__global uint* heap, __global uint* log_words, __$S const void* memory) {
    if (memory) cu2cl_fail(log_words, "a kernel frees memory that is not from its heap");
}

//@ cu2cl_free_global
void cu2cl_free_global(__global uint* heap, __global uint* log_words, __global const void* memory) {
    if (!memory) return;
    __global volatile uint* data = heap + heap[CU2CL_HEAP_DATA];
    const size_t offset = (size_t)memory - (size_t)data;
    const bool is_inside = offset % 16 == 0 && offset / 16 - 1 < heap[CU2CL_HEAP_UNITS];
    __global volatile uint* block = data + (is_inside ? offset / 4 : 4);
    const uint first = block[-4], count = block[-3];
    if (!is_inside || block[-2] != ~(first + count)) {
        cu2cl_fail(log_words, "a kernel frees memory that is not from its heap, or frees it twice");
        return;
    }
    block[-2] = first + count;
    cu2cl_threadfence();
    cu2cl_heap_release(heap + CU2CL_HEAP_BITS, first, first + count);
    atomic_sub(heap + CU2CL_HEAP_USED, count);
}

//@ cu2cl_begin_child
// What a kernel launches is a record, which the host runs once that kernel has ended. Returns where its parameters
// go, each at a multiple of 16 bytes.
__global uchar* cu2cl_begin_child(__global uint* launches, __global uint* log_words, uint4 head, uint4 grid,
                                  uint4 block) {
    const uint capacity = launches[1];
    const uint start = atomic_or(launches, 0u) > capacity ? capacity : atomic_add(launches, head.x);
    if (start >= capacity || head.x > capacity - start) {
        cu2cl_fail(log_words, "one grid has launched too many kernels; raise cudaLimitDevRuntimePendingLaunchCount");
        return 0;
    }
    __global uchar* record = (__global uchar*)launches + 16 + start;
    vstore4(head, 0, (__global uint*)record);
    vstore4(grid, 1, (__global uint*)record);
    vstore4(block, 2, (__global uint*)record);
    return record + 48;
}

//@ cu2cl_begin_launch
__global uchar* cu2cl_begin_launch(__global uint* launches, __global uint* log_words, uint* last_error, uint number,
                                   uint4 grid, uint4 block, uint shared_bytes, bool is_tail, uint bytes) {
    if (grid.x - 1 >= INT_MAX || grid.y - 1 >= 65535 || grid.z - 1 >= 65535 || block.x - 1 >= 1024 ||
        block.y - 1 >= 1024 || block.z - 1 >= 64 || block.x * block.y * block.z > 1024) {
        *last_error = 9;  // cudaErrorInvalidConfiguration
        return 0;
    }
    grid.w = shared_bytes;
    return cu2cl_begin_child(launches, log_words, (uint4)(48 + bytes, 0, (uint)is_tail, number), grid, block);
}

//@ cu2cl_begin_copy
__global uchar* cu2cl_begin_copy(__global uint* launches, __global uint* log_words, bool is_tail) {
    return cu2cl_begin_child(launches, log_words, (uint4)(96, 1, (uint)is_tail, 0), (uint4)(0), (uint4)(0));
}

//@ cu2cl_begin_fill
__global uchar* cu2cl_begin_fill(__global uint* launches, __global uint* log_words, bool is_tail) {
    return cu2cl_begin_child(launches, log_words, (uint4)(96, 2, (uint)is_tail, 0), (uint4)(0), (uint4)(0));
}
