//@ cu2cl_shuffle_word
// A warp is 32 consecutive work-items, which exchange values through local memory. The whole group calls these.
uint cu2cl_shuffle_word(uint value, uint lane, __local uint* lanes) {
    uint rank = cu2cl_thread_rank();
    barrier(CLK_LOCAL_MEM_FENCE);
    lanes[rank] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint source = (rank & ~31u) + lane;
    return source < cu2cl_group_size() ? lanes[source] : 0;
}

//@ cu2cl_group_size
uint cu2cl_group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

//@ cu2cl_shuffle_$T T=int,uint,float
$T cu2cl_shuffle_$T($T value, uint lane, __local uint* lanes) {
    return as_$T(cu2cl_shuffle_word(as_uint(value), lane, lanes));
}

//@ cu2cl_shuffle_$T T=long,ulong,double
$T cu2cl_shuffle_$T($T value, uint lane, __local uint* lanes) {
    uint low = cu2cl_shuffle_word(as_ulong(value), lane, lanes);
    return as_$T(upsample(cu2cl_shuffle_word(as_ulong(value) >> 32, lane, lanes), low));
}

//@ cu2cl_lane
// The lane that a shuffle reads, where the warp is cut into parts of `width` lanes.
uint cu2cl_lane(uint source, uint width) { return (cu2cl_thread_rank() & 31 & -width) | (source & 31 & (width - 1)); }

//@ cu2cl_lane_up
uint cu2cl_lane_up(uint distance, uint width) {
    uint own = cu2cl_thread_rank() & 31;
    return (own & (width - 1)) >= distance % 32 ? own - distance % 32 : own;
}

//@ cu2cl_lane_down
uint cu2cl_lane_down(uint distance, uint width) {
    uint own = cu2cl_thread_rank() & 31;
    return (own & (width - 1)) + distance % 32 < width ? own + distance % 32 : own;
}

//@ cu2cl_lane_xor
uint cu2cl_lane_xor(uint bits, uint width) {
    uint own = cu2cl_thread_rank() & 31, other = own ^ (bits & 31);
    return other <= (own | (width - 1)) ? other : own;
}

//@ cu2cl_lanes_holding +loop
// A bit for each lane of this warp whose value is `wanted`.
uint cu2cl_lanes_holding(uint value, uint wanted, __local uint* lanes) {
    cu2cl_shuffle_word(value, 0, lanes);
    uint first = cu2cl_thread_rank() & ~31u, count = min(32u, cu2cl_group_size() - first), bits = 0;
    for (uint lane = 0; lane < count; lane++) bits |= (uint)(lanes[first + lane] == wanted) << lane;
    return bits;
}

//@ cu2cl_ballot
uint cu2cl_ballot(int value, bool takes_part, __local uint* lanes) {
    return cu2cl_lanes_holding(takes_part && value, 1, lanes);
}

//@ cu2cl_is_unanimous
int cu2cl_is_unanimous(uint mask, int value, bool takes_part, __local uint* lanes) {
    return (cu2cl_lanes_holding(takes_part ? value != 0 : 2, value == 0, lanes) & mask) == 0;
}

//@ cu2cl_match_$T T=int,uint,float
uint cu2cl_match_$T($T value, bool takes_part, __local uint* lanes) {
    uint present = cu2cl_ballot(1, takes_part, lanes);
    return present & cu2cl_lanes_holding(as_uint(value), as_uint(value), lanes);
}

//@ cu2cl_match_$T T=long,ulong,double
uint cu2cl_match_$T($T value, bool takes_part, __local uint* lanes) {
    uint low = cu2cl_match_uint(as_ulong(value), takes_part, lanes), high = as_ulong(value) >> 32;
    return low & cu2cl_lanes_holding(high, high, lanes);
}

//@ cu2cl_match_all_$T_$S T=int,uint,float,long,ulong,double S=private,global,local
uint cu2cl_match_all_$T_$S(uint mask, $T value, __$S int* agree, bool takes_part, __local uint* lanes) {
    uint present = cu2cl_ballot(1, takes_part, lanes) & mask;
    bool is_same = (cu2cl_match_$T(value, takes_part, lanes) & mask) == present;
    if (takes_part) *agree = is_same;
    return is_same ? present : 0;
}

//@ CU2CL_WARP_REDUCE +loop
// Defines a function that folds the values of the lanes in `mask` into a, one b at a time.
#define CU2CL_WARP_REDUCE(T, name, fold) \
    T name(uint mask, T value, bool takes_part, __local uint* lanes) { \
        uint rank = cu2cl_thread_rank(), others = cu2cl_ballot(1, takes_part, lanes) & mask & ~(1u << rank % 32); \
        cu2cl_shuffle_word(value, 0, lanes); \
        T a = value; \
        for (uint lane = 0; lane < 32; lane++) { \
            if (!(others >> lane & 1)) continue; \
            T b = lanes[(rank & ~31u) + lane]; \
            a = fold; \
        } \
        return a; \
    }

//@ cu2cl_warp_add_$T T=int,uint
CU2CL_WARP_REDUCE($T, cu2cl_warp_add_$T, (uint)a + (uint)b)

//@ cu2cl_warp_$R_$T T=int,uint R=min,max
CU2CL_WARP_REDUCE($T, cu2cl_warp_$R_$T, $R(a, b))

//@ cu2cl_warp_and_uint
CU2CL_WARP_REDUCE(uint, cu2cl_warp_and_uint, a & b)

//@ cu2cl_warp_or_uint
CU2CL_WARP_REDUCE(uint, cu2cl_warp_or_uint, a | b)

//@ cu2cl_warp_xor_uint
CU2CL_WARP_REDUCE(uint, cu2cl_warp_xor_uint, a ^ b)
