//@ cu2cl_pick_$T T=uint,ulong
// Shuffles, where one work-item runs a block. Every thread has stored its value in `lanes`, which has room before and
// after. Loading both candidates lets the loop over threads be vectorised without a gather.
$T cu2cl_pick_$T(const $T* lanes, uint rank, int distance, bool is_in_part) {
    $T other = (lanes + distance)[rank], own = lanes[rank];
    return is_in_part ? other : own;
}

//@ cu2cl_from_below_$T T=uint,ulong
// With -width, the lanes of a part count from -width to -1, in a way that the compiler keeps in 32 bits.
$T cu2cl_from_below_$T(const $T* lanes, uint rank, uint distance, uint width) {
    return cu2cl_pick_$T(lanes, rank, -(int)(distance % 32), (int)(rank | -width) >= (int)(distance % 32 - width));
}

//@ cu2cl_from_above_$T T=uint,ulong
$T cu2cl_from_above_$T(const $T* lanes, uint rank, uint distance, uint width) {
    return cu2cl_pick_$T(lanes, rank, distance % 32, (int)(rank | -width) < -(int)(distance % 32));
}

//@ cu2cl_from_lane_$T T=uint,ulong
$T cu2cl_from_lane_$T(const $T* lanes, uint rank, uint source, uint width) {
    return lanes[(rank & ~31u) | (rank & 31 & -width) | (source & 31 & (width - 1))];
}

//@ cu2cl_from_across_$T T=uint,ulong
$T cu2cl_from_across_$T(const $T* lanes, uint rank, uint bits, uint width) {
    uint other = rank ^ (bits & 31);
    return lanes[other <= (rank | ((width - 1) & 31)) ? other : rank];
}

//@ cu2cl_gather_ballots +loop
// Each thread has stored 1 or 0, and gets the bits of its warp.
void cu2cl_gather_ballots(uint* lanes, uint threads) {
    for (uint rank = threads; rank % 32 != 0; rank++) lanes[rank] = 0;
    for (uint first = 0; first < threads; first += 32) {
        uint* warp = lanes + first;
        uint16 place = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        uint16 sixteen = vload16(0, warp) << place | vload16(1, warp) << (place + 16);
        uint4 four = sixteen.lo.lo | sixteen.lo.hi | sixteen.hi.lo | sixteen.hi.hi;
        uint16 bits = four.x | four.y | four.z | four.w;
        vstore16(bits, 0, warp);
        vstore16(bits, 1, warp);
    }
}

//@ cu2cl_gather_count +loop
// Each thread has stored 1 or 0; the first element becomes their sum.
void cu2cl_gather_count(uint* lanes, uint threads) {
    uint count = 0;
    for (uint rank = 0; rank < threads; rank++) count += lanes[rank];
    lanes[0] = count;
}

//@ cu2cl_threads_below
uint cu2cl_threads_below(long limit, uint threads) { return limit < 0 ? 0 : limit < threads ? limit : threads; }

//@ cu2cl_whole_warps
long cu2cl_whole_warps(long threads) { return threads < 32 ? 32 : (threads + 31) / 32 * 32; }
