//@ CU2CL_INT64_ATOMICS +int64_atomics
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#else
// Intel's FPGA emulator has 64-bit atomics, but does not declare them.
#define CU2CL_DECLARE_ATOM(T, name) \
    T __attribute__((overloadable)) name(volatile __global T*, T); \
    T __attribute__((overloadable)) name(volatile __local T*, T);
#define CU2CL_DECLARE_ATOMS(T) \
    CU2CL_DECLARE_ATOM(T, atom_add) CU2CL_DECLARE_ATOM(T, atom_sub) CU2CL_DECLARE_ATOM(T, atom_xchg) \
    CU2CL_DECLARE_ATOM(T, atom_min) CU2CL_DECLARE_ATOM(T, atom_max) CU2CL_DECLARE_ATOM(T, atom_and) \
    CU2CL_DECLARE_ATOM(T, atom_or) CU2CL_DECLARE_ATOM(T, atom_xor) \
    T __attribute__((overloadable)) atom_cmpxchg(volatile __global T*, T, T); \
    T __attribute__((overloadable)) atom_cmpxchg(volatile __local T*, T, T);
CU2CL_DECLARE_ATOMS(long)
CU2CL_DECLARE_ATOMS(ulong)
#endif

//@ cu2cl_atomic_add_float_$S S=global,local +loop
float cu2cl_atomic_add_float_$S(volatile __$S float* p, float value) {
    uint seen = 0, assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg((volatile __$S uint*)p, assumed, as_uint(as_float(assumed) + value));
    } while (seen != assumed);
    return as_float(seen);
}

//@ cu2cl_atomic_add_double_$S S=global,local +loop +doubles
double cu2cl_atomic_add_double_$S(volatile __$S double* p, double value) {
    ulong seen = 0, assumed;
    do {
        assumed = seen;
        seen = atom_cmpxchg((volatile __$S ulong*)p, assumed, as_ulong(as_double(assumed) + value));
    } while (seen != assumed);
    return as_double(seen);
}

//@ cu2cl_atomic_add_float2_$S S=global,local
// As in CUDA, each lane is atomic by itself.
float2 cu2cl_atomic_add_float2_$S(volatile __$S float2* p, float2 value) {
    volatile __$S float* lanes = (volatile __$S float*)p;
    return (float2)(cu2cl_atomic_add_float_$S(lanes, value.x), cu2cl_atomic_add_float_$S(lanes + 1, value.y));
}

//@ cu2cl_atomic_add_float4_$S S=global,local
float4 cu2cl_atomic_add_float4_$S(volatile __$S float4* p, float4 value) {
    volatile __$S float2* pairs = (volatile __$S float2*)p;
    return (float4)(cu2cl_atomic_add_float2_$S(pairs, value.lo), cu2cl_atomic_add_float2_$S(pairs + 1, value.hi));
}

//@ cu2cl_atomic_inc_$S S=global,local +loop
// Counts up to limit, then starts again at 0.
uint cu2cl_atomic_inc_$S(volatile __$S uint* p, uint limit) {
    uint seen = 0, assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg(p, assumed, assumed >= limit ? 0 : assumed + 1);
    } while (seen != assumed);
    return seen;
}

//@ cu2cl_atomic_dec_$S S=global,local +loop
// Counts down to 0, then starts again at limit.
uint cu2cl_atomic_dec_$S(volatile __$S uint* p, uint limit) {
    uint seen = 0, assumed;
    do {
        assumed = seen;
        seen = atomic_cmpxchg(p, assumed, assumed == 0 || assumed > limit ? limit : assumed - 1);
    } while (seen != assumed);
    return seen;
}

//@ cu2cl_atomic_cmpxchg_ushort_$S S=global,local +loop
// Works on the 32-bit word that holds *p.
ushort cu2cl_atomic_cmpxchg_ushort_$S(volatile __$S ushort* p, ushort expected, ushort value) {
    uint upper = (size_t)p / 2 % 2, shift = 16 * upper;
    volatile __$S uint* word = (volatile __$S uint*)(p - upper);
    uint seen = atomic_or(word, 0u), assumed;
    do {
        assumed = seen;
        if ((ushort)(assumed >> shift) != expected) break;
        seen = atomic_cmpxchg(word, assumed, (assumed & ~(0xffffu << shift)) | (uint)value << shift);
    } while (seen != assumed);
    return seen >> shift;
}
