// Translated from barriers.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// A pointer into the middle of an allocation arrives as the allocation and an offset in bytes.
#define CU2CL_ADVANCE(buffer, offset) ((__global void*)((__global char*)(buffer) + (offset)))

uint cu2cl_thread_rank(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

uint cu2cl_group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

// A warp is 32 consecutive work-items, which exchange values through local memory. The whole group calls these.
uint cu2cl_shuffle_word(uint value, uint lane, __local uint* lanes) {
    uint rank = cu2cl_thread_rank();
    barrier(CLK_LOCAL_MEM_FENCE);
    lanes[rank] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint source = (rank & ~31u) + lane;
    return source < cu2cl_group_size() ? lanes[source] : 0;
}

int cu2cl_shuffle_int(int value, uint lane, __local uint* lanes) {
    return as_int(cu2cl_shuffle_word(as_uint(value), lane, lanes));
}

uint cu2cl_lane_down(uint distance, uint width) {
    uint own = cu2cl_thread_rank() & 31;
    return (own & (width - 1)) + distance % 32 < width ? own + distance % 32 : own;
}

#define TILE 16
#define warpSize 32

// Each block transposes one tile.
__kernel void transpose(__global const float* in, __global float* out, int n, long in_offset, long out_offset) {
    in = CU2CL_ADVANCE(in, in_offset);
    out = CU2CL_ADVANCE(out, out_offset);

    __local float tile[TILE][TILE + 1];  // The extra column avoids bank conflicts.
    int x = get_group_id(0) * TILE + get_local_id(0), y = get_group_id(1) * TILE + get_local_id(1);
    tile[get_local_id(1)][get_local_id(0)] = in[y * n + x];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[((uint)get_group_id(0) * TILE + (uint)get_local_id(1)) * n + (uint)get_group_id(1) * TILE +
        (uint)get_local_id(0)] = tile[get_local_id(0)][get_local_id(1)];
}

float blend_global(__global const float* three, __constant float* weights) {
    return three[0] * weights[0] + three[1] * weights[1] + three[2] * weights[2];
}

float blend_local(__local const float* three, __constant float* weights) {
    return three[0] * weights[0] + three[1] * weights[1] + three[2] * weights[2];
}

// Threads past the end leave before the barrier.
__kernel void smooth(__global float* values, int n, __local float* row, __constant float* weights) {
    // The whole group must reach each barrier, so a work-item that returns early only idles.
    bool active = get_local_id(0) < n;
    if (active) row[get_local_id(0)] = blend_global(values + get_local_id(0), weights);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (!active) return;
    if ((uint)get_local_id(0) + 2 < n)
        values[get_local_id(0)] = blend_local(row + get_local_id(0), weights);
}

__kernel void smooth_entry(__global float* values, int n, __constant float* weights, long values_offset,
                           __local uint4* dynamic_shared) {
    smooth(CU2CL_ADVANCE(values, values_offset), n, (__local float*)dynamic_shared, weights);
}

__kernel void warp_sums(__global const int* in, __global int* sums, long in_offset, long sums_offset) {
    in = CU2CL_ADVANCE(in, in_offset);
    sums = CU2CL_ADVANCE(sums, sums_offset);

    __local uint cu2cl_lanes[1024];
    int sum = in[get_local_id(0)];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += cu2cl_shuffle_int(sum, cu2cl_lane_down((uint)distance, warpSize), cu2cl_lanes);
    if (get_local_id(0) % 32 == 0) sums[get_local_id(0) / 32] = sum;
}
