//@ cu2cl_within
// The nearest of the threads from `begin` to `end`.
uint cu2cl_within(long thread, uint begin, uint end) { return thread < begin ? begin : thread < end ? thread : end; }

//@ cu2cl_steps_to
// How many steps it takes to cover a distance. Dividing a long is slow.
long cu2cl_steps_to(long distance, uint step) {
    if (distance <= 0) return 0;
    return distance <= UINT_MAX ? (uint)(distance - 1) / step + 1 : (distance - 1) / step + 1;
}

//@ cu2cl_skip
uint cu2cl_skip(uint thread, uint begin, uint end) { return thread == begin ? end : thread; }

//@ cu2cl_end_of_strip
uint cu2cl_end_of_strip(uint first, ulong threads, uint end) { return threads < end - first ? first + (uint)threads : end; }

//@ cu2cl_batch
// How many threads go through a loop from `start` to `limit` side by side: one, if an index could wrap.
uint cu2cl_batch(ulong start, ulong limit, ulong stride, uint most) { return (start | limit | stride) >> 30 == 0 ? most : 1; }

//@ cu2cl_rest_of_row
// How many indices from this one on have the same quotient. It says one, if they could be negative or wrap.
uint cu2cl_rest_of_row(ulong index, ulong width, uint column) { return (index | width) >> 30 == 0 ? (uint)width - column : 1; }

//@ cu2cl_share
// Where a work-group's share of the grid begins.
uint cu2cl_share(uint size, uint group, uint groups) {
    return groups == 1 ? size * group : size / groups * group + min(group, size % groups);
}

//@ cu2cl_atomic_add_each_float +loop
// Adds one after another, in one atomic step.
void cu2cl_atomic_add_each_float(volatile __global float* p, const float* values, uint count) {
    if (count == 0) return;
    uint seen = atomic_or((volatile __global uint*)p, 0u), assumed;
    do {
        assumed = seen;
        float sum = as_float(assumed);
        for (uint i = 0; i < count; i++) sum += values[i];
        seen = atomic_cmpxchg((volatile __global uint*)p, assumed, as_uint(sum));
    } while (seen != assumed);
}

//@ CU2CL_LOCAL_UPDATE
// Defines an atomic function for local memory that only one work-item reaches.
#define CU2CL_LOCAL_UPDATE(T, name, result) \
    T name(volatile __local T* p, T value) { \
        typedef T __attribute__((may_alias)) any; \
        T old = *(__local any*)p; \
        *(__local any*)p = result; \
        return old; \
    }

//@ cu2cl_local_add_real_$T T=float,double
CU2CL_LOCAL_UPDATE($T, cu2cl_local_add_real_$T, old + value)

//@ cu2cl_local_add_$T T=int,uint,long,ulong
CU2CL_LOCAL_UPDATE($T, cu2cl_local_add_$T, ($U)old + value)

//@ cu2cl_local_sub_$T T=int,uint,long,ulong
CU2CL_LOCAL_UPDATE($T, cu2cl_local_sub_$T, ($U)old - value)

//@ cu2cl_local_min_$T T=int,uint,long,ulong
CU2CL_LOCAL_UPDATE($T, cu2cl_local_min_$T, min(old, value))

//@ cu2cl_local_max_$T T=int,uint,long,ulong
CU2CL_LOCAL_UPDATE($T, cu2cl_local_max_$T, max(old, value))

//@ cu2cl_local_and_$T T=int,uint,long,ulong
CU2CL_LOCAL_UPDATE($T, cu2cl_local_and_$T, old & value)

//@ cu2cl_local_or_$T T=int,uint,long,ulong
CU2CL_LOCAL_UPDATE($T, cu2cl_local_or_$T, old | value)

//@ cu2cl_local_xor_$T T=int,uint,long,ulong
CU2CL_LOCAL_UPDATE($T, cu2cl_local_xor_$T, old ^ value)

//@ cu2cl_local_inc
CU2CL_LOCAL_UPDATE(uint, cu2cl_local_inc, old >= value ? 0 : old + 1)

//@ cu2cl_local_dec
CU2CL_LOCAL_UPDATE(uint, cu2cl_local_dec, old == 0 || old > value ? value : old - 1)
