// Translated from app.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// Uses every way in which a port meets the runtime. Each result is compared with the same sum made on the host.

// Keeps the host's layout where pointers have 32 bits.
#define CU2CL_WIDE __attribute__((aligned(8)))

#define CU2CL_EXPECT_SIZE(type, bytes) typedef char type##_has_the_hosts_size[sizeof(type) == (bytes) ? 1 : -1]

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

#define N 64
#define warpSize 32

typedef struct {
    __global int* data CU2CL_WIDE;
    int weights[80] CU2CL_WIDE;
} View;
CU2CL_EXPECT_SIZE(View, 328);

// A kernel argument may not hold pointers or bools, so a View arrives as its bytes.
typedef struct __attribute__((aligned(8))) {
    uchar bytes[328];
} View_bytes;

void weigh(View view, int n, __constant int* taps, __global int* launches) {
    const int i = get_global_id(0);
    if (i < n) view.data[i] = view.weights[i] * taps[i % 3];
    if (i == 0) atomic_add(launches, 1);
}

__kernel void weigh_entry(View_bytes view_value, int n, __constant int* taps, __global int* launches,
                          __global void* view_data, long view_data_offset) {
    View view = *(View*)&view_value;
    view.data = CU2CL_ADVANCE(view_data, view_data_offset);
    weigh(view, n, taps, launches);
}

__kernel void total_int(__global const int* values, __global int* sum, long values_offset, long sum_offset,
                        __local uint4* dynamic_shared) {
    values = CU2CL_ADVANCE(values, values_offset);
    sum = CU2CL_ADVANCE(sum, sum_offset);
    __local int* reversed = (__local int*)dynamic_shared;

    __local uint cu2cl_lanes[1024];
    __local int partial[2];
    reversed[N - 1 - (uint)get_local_id(0)] = values[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int value = reversed[get_local_id(0)] * get_local_id(0);
    for (int step = 16; step > 0; step /= 2)
        value += cu2cl_shuffle_int(value, cu2cl_lane_down((uint)step, warpSize), cu2cl_lanes);
    if (get_local_id(0) % 32 == 0) partial[get_local_id(0) / 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) *sum = partial[0] + partial[1];
}
