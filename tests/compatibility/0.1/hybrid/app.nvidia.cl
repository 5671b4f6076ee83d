// Translated from app.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// Uses every way in which a port meets the runtime. Each result is compared with the same sum made on the host.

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

// Keeps the host's layout where pointers have 32 bits.
#define CU2CL_WIDE __attribute__((aligned(8)))

#define CU2CL_EXPECT_SIZE(type, bytes) typedef char type##_has_the_hosts_size[sizeof(type) == (bytes) ? 1 : -1]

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

static void weigh(View view, int n, __constant int* taps, __global int* launches) {
    const int i = get_global_id(0);
    if (i < n) view.data[i] = view.weights[i] * taps[i % 3];
    if (i == 0) atomic_add(launches, 1);
}

#if CU2CL_BUILDS(1)
CU2CL_ONE_GROUP_A_BLOCK
__kernel void weigh_entry(View_bytes view_value, int n, __constant int* CU2CL_RESTRICT CU2CL_ALIGNED taps,
                          __global int* CU2CL_ALIGNED launches, __global void* CU2CL_ALIGNED view_data,
                          long view_data_offset) {
    View view = *(View*)&view_value;
    view.data = CU2CL_ADVANCE(view_data, CU2CL_OFFSET(view_data_offset));
    weigh(view, n, taps, launches);
}
#endif

#if CU2CL_BUILDS(2)
CU2CL_ONE_GROUP_A_BLOCK
__kernel void total_int(__global const int* CU2CL_RESTRICT CU2CL_ALIGNED values, __global int* CU2CL_ALIGNED sum,
                        long values_offset, long sum_offset, __local uint4* dynamic_shared) {
    values = CU2CL_ADVANCE(values, CU2CL_OFFSET(values_offset));
    sum = CU2CL_ADVANCE(sum, CU2CL_OFFSET(sum_offset));
    __local int* reversed = (__local int*)dynamic_shared;

    __local int partial[2] __attribute__((aligned(16)));
    reversed[N - 1 - (uint)get_local_id(0)] = values[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int value = reversed[get_local_id(0)] * get_local_id(0);
    for (int step = 16; step > 0; step /= 2)
        value += cu2cl_ptx_shuffle_down_int(~0u, value, (uint)step, warpSize);
    if (get_local_id(0) % 32 == 0) partial[get_local_id(0) / 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) *sum = partial[0] + partial[1];
}
#endif
