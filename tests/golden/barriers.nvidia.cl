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

#ifdef CU2CL_BLOCK_X
#define CU2CL_ONE_GROUP_A_BLOCK __attribute__((reqd_work_group_size(CU2CL_BLOCK_X, CU2CL_BLOCK_Y, CU2CL_BLOCK_Z)))
// In 32 bits, as CUDA has them.
#define get_local_size(axis) ((uint)(axis == 0 ? CU2CL_BLOCK_X : axis == 1 ? CU2CL_BLOCK_Y : CU2CL_BLOCK_Z))
#define get_local_id(axis) (get_local_size(axis) == 1 ? 0 : (uint)get_local_id(axis))
#define get_group_id(axis) ((uint)get_group_id(axis))
#define get_num_groups(axis) ((uint)get_num_groups(axis))
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define get_global_size(axis) (get_num_groups(axis) * get_local_size(axis))
#else
#define CU2CL_ONE_GROUP_A_BLOCK
#endif

// Lets the compiler load and store neighbouring elements together.
#define CU2CL_ALIGNED __attribute__((align_value(16)))

// A pointer into the middle of an allocation arrives as the allocation and an offset in bytes.
#define CU2CL_ADVANCE(buffer, offset) ((__global void*)((__global char*)(buffer) + (offset)))

#ifdef CU2CL_NO_OFFSETS
#define CU2CL_OFFSET(offset) 0
#else
#define CU2CL_OFFSET(offset) (offset)
#endif

uint cu2cl_ptx_shuffle_down(uint mask, uint value, uint lane, uint width) {
    asm volatile("shfl.sync.down.b32 %0, %0, %1, %2, %3;" : "+r"(value) : "r"(lane), "r"((32 - width) << 8 | 31), "r"(mask));
    return value;
}

int cu2cl_ptx_shuffle_down_int(uint mask, int value, uint lane, uint width) {
    return as_int(cu2cl_ptx_shuffle_down(mask, as_uint(value), lane, width));
}

#define TILE 16
#define warpSize 32

#if CU2CL_BUILDS(1)
// Each block transposes one tile.
CU2CL_ONE_GROUP_A_BLOCK
__kernel void transpose(__global const float* CU2CL_RESTRICT CU2CL_ALIGNED in, __global float* CU2CL_ALIGNED out, int n,
                        long in_offset, long out_offset) {
    in = CU2CL_ADVANCE(in, CU2CL_OFFSET(in_offset));
    out = CU2CL_ADVANCE(out, CU2CL_OFFSET(out_offset));

    __local float tile[TILE][TILE + 1] __attribute__((aligned(16)));  // The extra column avoids bank conflicts.
    int x = get_group_id(0) * TILE + get_local_id(0), y = get_group_id(1) * TILE + get_local_id(1);
    tile[get_local_id(1)][get_local_id(0)] = in[y * n + x];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[((uint)get_group_id(0) * TILE + (uint)get_local_id(1)) * n + (uint)get_group_id(1) * TILE +
        (uint)get_local_id(0)] = tile[get_local_id(0)][get_local_id(1)];
}
#endif

static float blend_global(__global const float* three, __constant float* weights) {
    return three[0] * weights[0] + three[1] * weights[1] + three[2] * weights[2];
}

static float blend_local(__local const float* three, __constant float* weights) {
    return three[0] * weights[0] + three[1] * weights[1] + three[2] * weights[2];
}

// Threads past the end leave before the barrier.
static void smooth(__global float* values, int n, __local float* row, __constant float* weights) {
    if (get_local_id(0) >= n) return;
    row[get_local_id(0)] = blend_global(values + get_local_id(0), weights);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if ((uint)get_local_id(0) + 2 < n)
        values[get_local_id(0)] = blend_local(row + get_local_id(0), weights);
}

#if CU2CL_BUILDS(2)
CU2CL_ONE_GROUP_A_BLOCK
__kernel void smooth_entry(__global float* CU2CL_ALIGNED values, int n,
                           __constant float* CU2CL_RESTRICT CU2CL_ALIGNED weights, long values_offset,
                           __local uint4* dynamic_shared) {
    smooth(CU2CL_ADVANCE(values, CU2CL_OFFSET(values_offset)), n, (__local float*)dynamic_shared, weights);
}
#endif

static void warp_sums(__global const int* in, __global int* sums) {
    int sum = in[get_local_id(0)];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += cu2cl_ptx_shuffle_down_int(0xffffffff, sum, (uint)distance, warpSize);
    if (get_local_id(0) % 32 == 0) sums[get_local_id(0) / 32] = sum;
}

#if CU2CL_BUILDS(3)
CU2CL_ONE_GROUP_A_BLOCK
__kernel void warp_sums_entry(__global const int* CU2CL_RESTRICT CU2CL_ALIGNED in, __global int* CU2CL_ALIGNED sums,
                              long in_offset, long sums_offset) {
    warp_sums(CU2CL_ADVANCE(in, CU2CL_OFFSET(in_offset)), CU2CL_ADVANCE(sums, CU2CL_OFFSET(sums_offset)));
}
#endif
