// Translated from barriers.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// The runtime builds one kernel at a time, for the launches that it sees, and defines what it knows of them:
// CU2CL_BLOCK_X, _Y and _Z; CU2CL_NO_OFFSETS if every pointer is the start of its buffer; and CU2CL_DISTINCT if no
// buffer that is written is passed twice. Once this file is edited, it defines none of these.
#ifdef CU2CL_KERNEL
#define CU2CL_BUILDS(number) (number == CU2CL_KERNEL)
#else
#define CU2CL_BUILDS(number) 1
#endif
#ifdef CU2CL_DISTINCT
#define CU2CL_RESTRICT restrict
#else
#define CU2CL_RESTRICT
#endif

#define CU2CL_ONE_ITEM_A_BLOCK __attribute__((reqd_work_group_size(1, 1, 1)))

// A pointer into the middle of an allocation arrives as the allocation and an offset in bytes.
#define CU2CL_ADVANCE(buffer, offset) ((__global void*)((__global char*)(buffer) + (offset)))

#ifdef CU2CL_NO_OFFSETS
#define CU2CL_OFFSET(offset) 0
#else
#define CU2CL_OFFSET(offset) (offset)
#endif

#ifdef CU2CL_BLOCK_X
#define CU2CL_BLOCK_SIZE(axis, argument) (axis == 0 ? CU2CL_BLOCK_X : axis == 1 ? CU2CL_BLOCK_Y : CU2CL_BLOCK_Z)
#else
#define CU2CL_BLOCK_SIZE(axis, argument) (argument)
#endif

#if defined(CU2CL_BLOCK_X) && CU2CL_BLOCK_X % 16 == 0
#define CU2CL_VECTORISE _Pragma("clang loop vectorize_width(16)")
#else
#define CU2CL_VECTORISE
#endif

// A minimum in 32 bits tells a DSP's compiler how short a loop is. A CPU's makes slower code when it knows that.
uint cu2cl_threads_below(long limit, uint threads) {
    if (sizeof(size_t) == 8) return limit < 0 ? 0 : limit < threads ? limit : threads;
    uint bounded = limit < 0 ? 0 : limit >> 32 != 0 ? UINT_MAX : (uint)limit;
    return bounded < threads ? bounded : threads;
}

// Of the warp that begins with thread `first`. The first test lets the compiler see that it is 32.
uint cu2cl_warp_size(uint first, uint threads) { return threads % 32 == 0 || threads - first > 32 ? 32 : threads - first; }

uint cu2cl_warp_lanes(uint first, uint threads) { return ~0u >> (32 - cu2cl_warp_size(first, threads)); }

// A copy at each shuffle would take long to compile.
__attribute__((noinline)) void cu2cl_zero_lanes_uint(uint* values, uint lanes) {
    for (uint lane = 0; lane < 32; lane++) values[lane] = lanes >> lane & 1 ? 0 : values[lane];
}

// As on the GPU, a shuffle reads 0 from a lane that takes no part.
void cu2cl_zero_absent_uint(uint* values, uint lanes) {
    if (lanes != ~0u) cu2cl_zero_lanes_uint(values, ~lanes);
}

// Shuffles. Each lane has stored its value in `values`, which has room before and after. Loading both candidates lets
// the loop over lanes be vectorised without a gather.
uint cu2cl_pick_uint(const uint* values, uint lane, int distance, bool is_in_part) {
    uint other = (values + distance)[lane], own = values[lane];
    return is_in_part ? other : own;
}

uint cu2cl_from_above_uint(const uint* values, uint lane, uint distance, uint width) {
    return cu2cl_pick_uint(values, lane, distance % 32, (int)(lane | -width) < -(int)(distance % 32));
}

#define TILE 16
#define warpSize 32

#if CU2CL_BUILDS(1)
// Each block transposes one tile.
CU2CL_ONE_ITEM_A_BLOCK
__kernel void transpose(__global const float* CU2CL_RESTRICT in, __global float* CU2CL_RESTRICT out, int n,
                        __local float (*restrict tile)[TILE + 1], long in_offset, long out_offset, uint block_x,
                        uint block_y) {
    in = CU2CL_ADVANCE(in, CU2CL_OFFSET(in_offset));
    out = CU2CL_ADVANCE(out, CU2CL_OFFSET(out_offset));

    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    uint local_size_y = CU2CL_BLOCK_SIZE(1, block_y);
    uint group_id_x = get_group_id(0);
    uint group_id_y = get_group_id(1);
    for (uint local_id_y = 0; local_id_y < local_size_y; local_id_y++) {
        CU2CL_VECTORISE
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            int x = group_id_x * TILE + local_id_x, y = group_id_y * TILE + local_id_y;
            tile[local_id_y][local_id_x] = in[y * n + x];
        }
    }
    for (uint local_id_y = 0; local_id_y < local_size_y; local_id_y++) {
        CU2CL_VECTORISE
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            out[(group_id_x * TILE + local_id_y) * n + group_id_y * TILE + local_id_x] = tile[local_id_x][local_id_y];
        }
    }
}
#endif

static float blend_global(__global const float* three, __constant float* weights) {
    return three[0] * weights[0] + three[1] * weights[1] + three[2] * weights[2];
}

static float blend_local(__local const float* three, __constant float* weights) {
    return three[0] * weights[0] + three[1] * weights[1] + three[2] * weights[2];
}

#if CU2CL_BUILDS(2)
// Threads past the end leave before the barrier.
CU2CL_ONE_ITEM_A_BLOCK
__kernel void smooth(__global float* CU2CL_RESTRICT values, int n, __constant float* CU2CL_RESTRICT weights,
                     long values_offset, __local uint4* dynamic_shared, uint block_x) {
    values = CU2CL_ADVANCE(values, CU2CL_OFFSET(values_offset));
    __local float* row = (__local float*)dynamic_shared;

    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    for (uint local_id_x = 0; local_id_x < cu2cl_threads_below((long)(uint)n, local_size_x); local_id_x++) {
        // A thread that returns early skips the rest of this loop, and the later ones.
        bool active = local_id_x < n;
        if (active) row[local_id_x] = blend_global(values + local_id_x, weights);
    }
    CU2CL_VECTORISE
    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
        bool active = local_id_x < n;
        if (!active) continue;
        if (local_id_x + 2 < n) values[local_id_x] = blend_local(row + local_id_x, weights);
    }
}
#endif

#if CU2CL_BUILDS(3)
CU2CL_ONE_ITEM_A_BLOCK
__kernel void warp_sums(__global const int* CU2CL_RESTRICT in, __global int* CU2CL_RESTRICT sums, long in_offset,
                        long sums_offset, uint block_x) {
    in = CU2CL_ADVANCE(in, CU2CL_OFFSET(in_offset));
    sums = CU2CL_ADVANCE(sums, CU2CL_OFFSET(sums_offset));

    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    for (uint warp_start = 0; warp_start < local_size_x; warp_start += 32) {
        uint lanes = cu2cl_warp_lanes(warp_start, local_size_x);
        uint offered[96];
        int sum[32];
        for (uint lane = 0; lane < cu2cl_warp_size(warp_start, local_size_x); lane++) {
            uint local_id_x = warp_start + lane;
            sum[lane] = in[local_id_x];
        }
        #pragma unroll
        for (int distance = 16; distance > 0; distance /= 2) {
            for (uint lane = 0; lane < cu2cl_threads_below(distance * 2, cu2cl_warp_size(warp_start, local_size_x));
                 lane++) {
                (offered + 32)[lane] = as_uint(sum[lane]);
            }
            cu2cl_zero_absent_uint(offered + 32, lanes);
            for (uint lane = 0; lane < cu2cl_threads_below(distance, cu2cl_warp_size(warp_start, local_size_x));
                 lane++) {
                int exchanged = as_int(cu2cl_from_above_uint(offered + 32, lane, (uint)distance, warpSize));
                sum[lane] += exchanged;
            }
        }
        for (uint lane = 0; lane < cu2cl_warp_size(warp_start, local_size_x); lane += 32) {
            uint local_id_x = warp_start + lane;
            if (local_id_x % 32 == 0) sums[local_id_x / 32] = sum[lane];
        }
    }
}
#endif
