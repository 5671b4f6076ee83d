//@ cu2cl_shift_left_$T T=int,uint,long,ulong
// The GPU shifts everything out, where OpenCL takes the count modulo the width.
$T cu2cl_shift_left_$T($T x, uint count) { return count < 8 * sizeof(x) ? ($U)x << count : 0; }

//@ cu2cl_shift_right_$T T=int,uint,long,ulong
// The GPU shifts everything out, where OpenCL takes the count modulo the width.
$T cu2cl_shift_right_$T($T x, uint count) { return count < 8 * sizeof(x) ? x >> count : x >> (8 * sizeof(x) - 1) >> 1; }

//@ cu2cl_extract_bits_$T T=int,uint,long,ulong
// A signed field is extended by its top bit, or by that of x if it reaches beyond.
$T cu2cl_extract_bits_$T($T x, uchar first, uchar count) {
    uint width = 8 * sizeof(x), end = min(width, (uint)first + count);
    if (count == 0) return 0;
    return cu2cl_shift_right_$T(($U)x << (width - end), width - end + first);
}

//@ cu2cl_insert_bits_$T T=uint,ulong
$T cu2cl_insert_bits_$T($T field, $T x, uchar first, uchar count) {
    return bitselect(x, cu2cl_shift_left_$T(field, first), cu2cl_shift_left_$T(cu2cl_shift_left_$T(1, count) - 1, first));
}

//@ cu2cl_carry_$T T=uint,ulong
// What a + b + carry carries out.
uint cu2cl_carry_$T($T a, $T b, uint carry) { return (a + b < a) | (a + b + carry < carry); }

//@ cu2cl_flush_denormal
float cu2cl_flush_denormal(float x) { return as_float(as_uint(x) & (as_uint(x) & 0x7f800000 ? ~0u : 0x80000000)); }

//@ cu2cl_shuffle_source
// The lane that PTX's shfl reads, or -1 if that is out of range. `limits` has a bound, and above it the segment's bits.
int cu2cl_shuffle_source(char mode, int lane, int operand, int limits) {
    int segment = limits >> 8 & 31, bound = (lane & segment) | (limits & 31 & ~segment), b = operand & 31;
    int from = mode == 'u' ? lane - b : mode == 'd' ? lane + b : mode == 'b' ? lane ^ b : (lane & segment) | (b & ~segment);
    return (mode == 'u' ? from >= bound : from <= bound) ? from : -1;
}

//@ cu2cl_ptx_address_$S S=private,global
ulong cu2cl_ptx_address_$S(__$S const volatile void* p) { return (ulong)p; }

//@ cu2cl_ptx_address_local
// A generic address, as CUDA's pointers are.
ulong cu2cl_ptx_address_local(__local const volatile void* p) {
    ulong address;
    asm("cvta.shared.u64 %0, %1;" : "=l"(address) : "l"((ulong)p));
    return address;
}

//@ cu2cl_ptx_address_constant
ulong cu2cl_ptx_address_constant(__constant const volatile void* p) {
    ulong address;
    asm("cvta.const.u64 %0, %1;" : "=l"(address) : "l"((ulong)p));
    return address;
}

//@ cu2cl_top_bit_$T T=int,uint,long,ulong
// The position of the highest bit that is no sign bit; all ones if there is none.
uint cu2cl_top_bit_$T($T x) { return 8 * sizeof(x) - 1 - clz(x < 0 ? ~x : x); }

//@ cu2cl_permute
// The top bit of a digit fills the byte with its sign.
uint cu2cl_permute(uint x, uint y, uint selector) {
    char4 bytes = as_char4(cu2cl_byte_perm(x, y, selector));
    return as_uint(select(bytes, bytes >> (char)7, as_char4((uchar4)(selector << 4, selector, selector >> 4, selector >> 8))));
}

//@ cu2cl_truth_table +loop
uint cu2cl_truth_table(uint a, uint b, uint c, uint table) {
    uint result = 0;
    for (int row = 0; row < 8; row++) {
        if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
}

//@ cu2cl_ptx_atomic_add_float_global
float cu2cl_ptx_atomic_add_float_global(volatile __global float* p, float value) {
    asm volatile("atom.global.add.f32 %0, [%1], %0;" : "+f"(value) : "l"((ulong)p) : "memory");
    return value;
}

//@ cu2cl_ptx_atomic_add_float_local
float cu2cl_ptx_atomic_add_float_local(volatile __local float* p, float value) {
    asm volatile("atom.shared.add.f32 %0, [%1], %0;" : "+f"(value) : "l"((ulong)p) : "memory");
    return value;
}

//@ cu2cl_ptx_atomic_add_double_global +doubles
double cu2cl_ptx_atomic_add_double_global(volatile __global double* p, double value) {
    asm volatile("atom.global.add.f64 %0, [%1], %0;" : "+d"(value) : "l"((ulong)p) : "memory");
    return value;
}

//@ cu2cl_ptx_atomic_add_double_local +doubles
double cu2cl_ptx_atomic_add_double_local(volatile __local double* p, double value) {
    asm volatile("atom.shared.add.f64 %0, [%1], %0;" : "+d"(value) : "l"((ulong)p) : "memory");
    return value;
}

//@ cu2cl_ptx_sync_warp
void cu2cl_ptx_sync_warp(uint mask) { asm volatile("bar.warp.sync %0;" : : "r"(mask) : "memory"); }

//@ cu2cl_ptx_count
int cu2cl_ptx_count(int value) {
    int count;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" : "=r"(count) : "r"(value) : "memory");
    return count;
}

//@ cu2cl_ptx_active
uint cu2cl_ptx_active(void) {
    uint mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

//@ cu2cl_ptx_shuffle_$M M=idx,down,bfly
uint cu2cl_ptx_shuffle_$M(uint mask, uint value, uint lane, uint width) {
    asm volatile("shfl.sync.$M.b32 %0, %0, %1, %2, %3;" : "+r"(value) : "r"(lane), "r"((32 - width) << 8 | 31), "r"(mask));
    return value;
}

//@ cu2cl_ptx_shuffle_up
uint cu2cl_ptx_shuffle_up(uint mask, uint value, uint lane, uint width) {
    asm volatile("shfl.sync.up.b32 %0, %0, %1, %2, %3;" : "+r"(value) : "r"(lane), "r"((32 - width) << 8), "r"(mask));
    return value;
}

//@ cu2cl_ptx_shuffle_$M_$T M=idx,up,down,bfly T=int,uint,float
$T cu2cl_ptx_shuffle_$M_$T(uint mask, $T value, uint lane, uint width) {
    return as_$T(cu2cl_ptx_shuffle_$M(mask, as_uint(value), lane, width));
}

//@ cu2cl_ptx_shuffle_$M_$T M=idx,up,down,bfly T=long,ulong,double
$T cu2cl_ptx_shuffle_$M_$T(uint mask, $T value, uint lane, uint width) {
    uint low = cu2cl_ptx_shuffle_$M(mask, as_ulong(value), lane, width);
    return as_$T(upsample(cu2cl_ptx_shuffle_$M(mask, as_ulong(value) >> 32, lane, width), low));
}

//@ cu2cl_ptx_ballot
uint cu2cl_ptx_ballot(uint mask, int value) {
    uint bits;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }" : "=r"(bits) : "r"(value), "r"(mask));
    return bits;
}

//@ cu2cl_ptx_$M M=any,all,uni
int cu2cl_ptx_$M(uint mask, int value) {
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; vote.sync.$M.pred p, p, %1; selp.s32 %0, 1, 0, p; }" : "+r"(value) : "r"(mask));
    return value;
}

//@ cu2cl_ptx_match_$T T=int,uint,float
uint cu2cl_ptx_match_$T(uint mask, $T value) {
    uint peers;
    asm volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(peers) : "r"(as_uint(value)), "r"(mask));
    return peers;
}

//@ cu2cl_ptx_match_$T T=long,ulong,double
uint cu2cl_ptx_match_$T(uint mask, $T value) {
    uint peers;
    asm volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(peers) : "l"(as_ulong(value)), "r"(mask));
    return peers;
}

//@ cu2cl_ptx_match_all_$T_$S T=int,uint,float,long,ulong,double S=private,global,local
uint cu2cl_ptx_match_all_$T_$S(uint mask, $T value, __$S int* agree) {
    uint present = cu2cl_ptx_ballot(mask, 1) & mask;
    *agree = cu2cl_ptx_match_$T(mask, value) == present;
    return *agree ? present : 0;
}

//@ CU2CL_PTX_REDUCE +loop
// With shuffles, since redux.sync does not build for GPUs before compute capability 8.0.
#define CU2CL_PTX_REDUCE(T, name, fold) \
    T name(uint mask, T a) { \
        uint present = cu2cl_ptx_ballot(mask, 1) & mask, own = a; \
        for (uint step = 16; present == ~0u && step > 0; step /= 2) { \
            T b = cu2cl_ptx_shuffle_bfly(mask, a, step, 32); \
            a = fold; \
        } \
        for (uint left = present; present != ~0u && left != 0; left &= left - 1) { \
            T b = cu2cl_ptx_shuffle_idx(mask, own, 31 - clz(left & -left), 32); \
            a = left == present ? b : fold; \
        } \
        return a; \
    }

//@ cu2cl_ptx_reduce_add_$T T=int,uint
CU2CL_PTX_REDUCE($T, cu2cl_ptx_reduce_add_$T, (uint)a + (uint)b)

//@ cu2cl_ptx_reduce_$M_$T T=int,uint M=min,max
CU2CL_PTX_REDUCE($T, cu2cl_ptx_reduce_$M_$T, $M(a, b))

//@ cu2cl_ptx_reduce_and_uint
CU2CL_PTX_REDUCE(uint, cu2cl_ptx_reduce_and_uint, a & b)

//@ cu2cl_ptx_reduce_or_uint
CU2CL_PTX_REDUCE(uint, cu2cl_ptx_reduce_or_uint, a | b)

//@ cu2cl_ptx_reduce_xor_uint
CU2CL_PTX_REDUCE(uint, cu2cl_ptx_reduce_xor_uint, a ^ b)
