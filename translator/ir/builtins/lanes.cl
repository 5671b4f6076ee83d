//@ cu2cl_warp_size
// Of the warp that begins with thread `first`. The first test lets the compiler see that it is 32.
uint cu2cl_warp_size(uint first, uint threads) { return threads % 32 == 0 || threads - first > 32 ? 32 : threads - first; }

//@ cu2cl_warp_lanes
uint cu2cl_warp_lanes(uint first, uint threads) { return ~0u >> (32 - cu2cl_warp_size(first, threads)); }

//@ cu2cl_column_of
// A lane's index along x. Where each warp lies in one row, the compiler sees that its lanes are neighbours.
uint cu2cl_column_of(uint first, uint lane, uint width) {
    return width % 32 == 0 ? first % width + lane : (first + lane) % width;
}

//@ cu2cl_row_of
uint cu2cl_row_of(uint first, uint lane, uint width) { return (width % 32 == 0 ? first : first + lane) / width; }

//@ cu2cl_threads_below
// A minimum in 32 bits tells a DSP's compiler how short a loop is. A CPU's makes slower code when it knows that.
uint cu2cl_threads_below(long limit, uint threads) {
    if (sizeof(size_t) == 8) return limit < 0 ? 0 : limit < threads ? limit : threads;
    uint bounded = limit < 0 ? 0 : limit >> 32 != 0 ? UINT_MAX : (uint)limit;
    return bounded < threads ? bounded : threads;
}

//@ cu2cl_zero_lanes_$T T=uint,ulong +loop
// A copy at each shuffle would take long to compile.
__attribute__((noinline)) void cu2cl_zero_lanes_$T($T* values, uint lanes) {
    for (uint lane = 0; lane < 32; lane++) values[lane] = lanes >> lane & 1 ? 0 : values[lane];
}

//@ cu2cl_zero_absent_$T T=uint,ulong
// As on the GPU, a shuffle reads 0 from a lane that takes no part.
void cu2cl_zero_absent_$T($T* values, uint lanes) {
    if (lanes != ~0u) cu2cl_zero_lanes_$T(values, ~lanes);
}

//@ cu2cl_pick_$T T=uint,ulong
// Shuffles. Each lane has stored its value in `values`, which has room before and after. Loading both candidates lets
// the loop over lanes be vectorised without a gather.
$T cu2cl_pick_$T(const $T* values, uint lane, int distance, bool is_in_part) {
    $T other = (values + distance)[lane], own = values[lane];
    return is_in_part ? other : own;
}

//@ cu2cl_from_below_$T T=uint,ulong
// With -width, the lanes of a part count from -width to -1, in a way that the compiler keeps in 32 bits.
$T cu2cl_from_below_$T(const $T* values, uint lane, uint distance, uint width) {
    return cu2cl_pick_$T(values, lane, -(int)(distance % 32), (int)(lane | -width) >= (int)(distance % 32 - width));
}

//@ cu2cl_from_above_$T T=uint,ulong
$T cu2cl_from_above_$T(const $T* values, uint lane, uint distance, uint width) {
    return cu2cl_pick_$T(values, lane, distance % 32, (int)(lane | -width) < -(int)(distance % 32));
}

//@ cu2cl_from_lane_$T T=uint,ulong
$T cu2cl_from_lane_$T(const $T* values, uint lane, uint source, uint width) {
    return values[(lane & -width) | (source & 31 & (width - 1))];
}

//@ cu2cl_from_across_$T T=uint,ulong
$T cu2cl_from_across_$T(const $T* values, uint lane, uint bits, uint width) {
    uint other = lane ^ (bits & 31);
    return values[other <= (lane | ((width - 1) & 31)) ? other : lane];
}

//@ cu2cl_is_one_vote
int cu2cl_is_one_vote(uint votes, uint lanes) { return (votes & lanes) == 0 || (~votes & lanes) == 0; }

//@ cu2cl_lanes_like_$T T=uint,ulong +loop
// Those of `lanes` that have this lane's value.
uint cu2cl_lanes_like_$T(const $T* values, uint lane, uint lanes) {
    uint alike = 0;
    for (uint other = 0; other < 32; other++) alike |= (uint)(values[other] == values[lane]) << other;
    return alike & lanes;
}

//@ cu2cl_lanes_if_alike_$T_$R T=uint,ulong R=private,global,local
uint cu2cl_lanes_if_alike_$T_$R(const $T* values, uint lane, uint lanes, __$R int* agree) {
    bool are_alike = cu2cl_lanes_like_$T(values, lane, lanes) == lanes;
    *agree = are_alike;
    return are_alike ? lanes : 0;
}

//@ CU2CL_FOLD_LANES +loop
// Defines a function that folds the values of some lanes into a, one b at a time.
#define CU2CL_FOLD_LANES(T, name, start, fold) \
    uint name(const T* values, uint lanes) { \
        uint a = start; \
        for (uint lane = 0; lane < 32; lane++) { \
            uint b = lanes >> lane & 1 ? values[lane] : start; \
            a = fold; \
        } \
        return a; \
    }

//@ cu2cl_lanes_add_$T T=uint,ulong
CU2CL_FOLD_LANES($T, cu2cl_lanes_add_$T, 0, a + b)

//@ cu2cl_lanes_min_$T T=uint,ulong
CU2CL_FOLD_LANES($T, cu2cl_lanes_min_$T, ~0u, a < b ? a : b)

//@ cu2cl_lanes_max_$T T=uint,ulong
CU2CL_FOLD_LANES($T, cu2cl_lanes_max_$T, 0, a > b ? a : b)

//@ cu2cl_lanes_and_$T T=uint,ulong
CU2CL_FOLD_LANES($T, cu2cl_lanes_and_$T, ~0u, a & b)

//@ cu2cl_lanes_or_$T T=uint,ulong
CU2CL_FOLD_LANES($T, cu2cl_lanes_or_$T, 0, a | b)

//@ cu2cl_lanes_xor_$T T=uint,ulong
CU2CL_FOLD_LANES($T, cu2cl_lanes_xor_$T, 0, a ^ b)
