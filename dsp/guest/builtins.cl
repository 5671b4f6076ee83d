// The built-in functions that do not come from libclc. A definition here hides libclc's.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include "work_item.h"

#define BUILTIN __attribute__((overloadable))

// Work-item functions. The scheduler changes the work-item, but each one always sees the same values.

extern __constant struct WorkItem cu2cl_dsp_work_item;

#define WORK_ITEM_FUNCTION(name, field, beyond) \
    BUILTIN size_t name(uint dimension) { return dimension < 3 ? cu2cl_dsp_work_item.field[dimension] : beyond; }
WORK_ITEM_FUNCTION(get_global_id, global_id, 0)
WORK_ITEM_FUNCTION(get_local_id, local_id, 0)
WORK_ITEM_FUNCTION(get_group_id, group_id, 0)
WORK_ITEM_FUNCTION(get_global_offset, offset, 0)
WORK_ITEM_FUNCTION(get_global_size, global_size, 1)
WORK_ITEM_FUNCTION(get_local_size, local_size, 1)
WORK_ITEM_FUNCTION(get_num_groups, groups, 1)
BUILTIN uint get_work_dim(void) { return cu2cl_dsp_work_item.dimensions; }

// Work-items take turns only at barriers, so none can see another's accesses out of order.

BUILTIN void mem_fence(cl_mem_fence_flags flags) {}
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) {}
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) {}

#define EACH_TYPE(F) F(char) F(uchar) F(short) F(ushort) F(int) F(uint) F(long) F(ulong) F(float) F(double)
#define EACH_VECTOR(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define EACH_WIDTH(F, ...) F(, __VA_ARGS__) EACH_VECTOR(F, __VA_ARGS__)

// Loads and stores: libclc is built for a 64-bit size_t.

#define LOAD_FROM(space, name, Value, Stored)                    \
    BUILTIN Value name(ulong offset, const space Stored* data);  \
    BUILTIN Value name(size_t offset, const space Stored* data) { return name((ulong)offset, data); }
#define LOAD(...) \
    LOAD_FROM(__global, __VA_ARGS__) LOAD_FROM(__local, __VA_ARGS__) \
    LOAD_FROM(__private, __VA_ARGS__) LOAD_FROM(__constant, __VA_ARGS__)
#define STORE_TO(space, name, Value, Stored)                           \
    BUILTIN void name(Value value, ulong offset, space Stored* data);  \
    BUILTIN void name(Value value, size_t offset, space Stored* data) { name(value, (ulong)offset, data); }
#define STORE(...) STORE_TO(__global, __VA_ARGS__) STORE_TO(__local, __VA_ARGS__) STORE_TO(__private, __VA_ARGS__)

#define VECTOR_ACCESS(n, T) LOAD(vload##n, T##n, T) STORE(vstore##n, T##n, T)
#define VECTOR_ACCESSES(T) EACH_VECTOR(VECTOR_ACCESS, T)
EACH_TYPE(VECTOR_ACCESSES)

// libclc rounds everything below the least half to zero. Rounding a double twice in one direction does no harm.
#define ROUND_TINY_rtz(x) x
#define ROUND_TINY_rtp(x) (x > 0 && x < 0x1p-24f ? 0x1p-24f : x)
#define ROUND_TINY_rtn(x) (x < 0 && x > -0x1p-24f ? -0x1p-24f : x)
#define DIRECTED_STORE_TO(space, name, n, mode)                           \
    BUILTIN void name(float##n value, ulong offset, space half* data);    \
    BUILTIN void name(float##n value, size_t offset, space half* data) {  \
        name(ROUND_TINY##mode(value), (ulong)offset, data);               \
    }                                                                     \
    BUILTIN void name(double##n value, size_t offset, space half* data) { \
        name(convert_float##n##mode(value), offset, data);                \
    }
#define DIRECTED_STORE(store, n, mode)                    \
    DIRECTED_STORE_TO(__global, store##n##mode, n, mode)  \
    DIRECTED_STORE_TO(__local, store##n##mode, n, mode)   \
    DIRECTED_STORE_TO(__private, store##n##mode, n, mode)
#define NEAREST_STORE(name, n) STORE(name, float##n, half) STORE(name, double##n, half)
#define HALF_ACCESS(n, load, store)                                                           \
    LOAD(load##n, float##n, half) NEAREST_STORE(store##n, n) NEAREST_STORE(store##n##_rte, n) \
    DIRECTED_STORE(store, n, _rtz) DIRECTED_STORE(store, n, _rtp) DIRECTED_STORE(store, n, _rtn)
EACH_WIDTH(HALF_ACCESS, vload_half, vstore_half)
EACH_VECTOR(HALF_ACCESS, vloada_half, vstorea_half)

// 64-bit atomics, which libclc's generic library lacks.

#define ATOMIC(space, T, name, result)                                           \
    BUILTIN T name(volatile space T* p, T value) {                               \
        for (;;) {                                                               \
            const T old = *p;                                                    \
            if (atom_cmpxchg(p, old, result) == old) return old;                 \
        }                                                                        \
    }
#define ATOMICS(space, T)                                                        \
    BUILTIN T atom_cmpxchg(volatile space T* p, T expected, T value) {           \
        return __sync_val_compare_and_swap(p, expected, value);                  \
    }                                                                            \
    ATOMIC(space, T, atom_add, (ulong)old + value)                               \
    ATOMIC(space, T, atom_sub, (ulong)old - value)                               \
    ATOMIC(space, T, atom_and, old & value)                                      \
    ATOMIC(space, T, atom_or, old | value)                                       \
    ATOMIC(space, T, atom_xor, old ^ value)                                      \
    ATOMIC(space, T, atom_min, min(old, value))                                  \
    ATOMIC(space, T, atom_max, max(old, value))                                  \
    ATOMIC(space, T, atom_xchg, value)                                           \
    BUILTIN T atom_inc(volatile space T* p) { return atom_add(p, (T)1); }        \
    BUILTIN T atom_dec(volatile space T* p) { return atom_sub(p, (T)1); }
ATOMICS(__global, long)
ATOMICS(__global, ulong)
ATOMICS(__local, long)
ATOMICS(__local, ulong)

// Group copies: each work-item copies its share at once, and waiting is a barrier.

static size_t item_in_group(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

static size_t items_in_group(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

#define GROUP_COPY(T, to_space, to_step, from_space, from_step)                                                     \
    BUILTIN event_t async_work_group_strided_copy(to_space T* to, const from_space T* from, size_t count,           \
                                                  size_t stride, event_t event) {                                   \
        for (size_t i = item_in_group(); i < count; i += items_in_group()) to[i * to_step] = from[i * from_step];   \
        return event;                                                                                               \
    }                                                                                                               \
    BUILTIN event_t async_work_group_copy(to_space T* to, const from_space T* from, size_t count, event_t event) {  \
        return async_work_group_strided_copy(to, from, count, 1, event);                                            \
    }
#define TRANSFERS(n, T)                             \
    GROUP_COPY(T##n, __local, 1, __global, stride)  \
    GROUP_COPY(T##n, __global, stride, __local, 1)  \
    BUILTIN void prefetch(const __global T##n* data, size_t count) {}
#define ALL_TRANSFERS(T) EACH_WIDTH(TRANSFERS, T)
EACH_TYPE(ALL_TRANSFERS)

BUILTIN void wait_group_events(int count, event_t* events) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

// The processor has no instructions for these, which libclc's native functions count on.

#define NATIVE(n, name) BUILTIN float##n native_##name(float##n x) { return name(x); }
#define NATIVE_POWER(n, name) BUILTIN float##n native_##name(float##n x, float##n y) { return name(x, y); }
EACH_WIDTH(NATIVE, sin)
EACH_WIDTH(NATIVE, cos)
EACH_WIDTH(NATIVE, tan)
EACH_WIDTH(NATIVE, exp)
EACH_WIDTH(NATIVE, exp2)
EACH_WIDTH(NATIVE, exp10)
EACH_WIDTH(NATIVE, log)
EACH_WIDTH(NATIVE, log2)
EACH_WIDTH(NATIVE, log10)
EACH_WIDTH(NATIVE_POWER, powr)

#include "corrections.cl"
