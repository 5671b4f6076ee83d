// Translated from app.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// Uses every way in which a port meets the runtime. Each result is compared with the same sum made on the host.

#ifndef CU2CL_NO_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#endif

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

// Keeps the host's layout where pointers have 32 bits.
#define CU2CL_WIDE __attribute__((aligned(8)))

#define CU2CL_EXPECT_SIZE(type, bytes) typedef char type##_has_the_hosts_size[sizeof(type) == (bytes) ? 1 : -1]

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

// Shuffles, where one work-item runs a block. Every thread has stored its value in `lanes`, which has room before and
// after. Loading both candidates lets the loop over threads be vectorised without a gather.
uint cu2cl_pick_uint(const uint* lanes, uint rank, int distance, bool is_in_part) {
    uint other = (lanes + distance)[rank], own = lanes[rank];
    return is_in_part ? other : own;
}

uint cu2cl_from_above_uint(const uint* lanes, uint rank, uint distance, uint width) {
    return cu2cl_pick_uint(lanes, rank, distance % 32, (int)(rank | -width) < -(int)(distance % 32));
}

uint cu2cl_threads_below(long limit, uint threads) { return limit < 0 ? 0 : limit < threads ? limit : threads; }

#ifndef CU2CL_NO_DOUBLES

// A pointer as the host sees it, and as device memory holds it.
typedef ulong cu2cl_address;

// Each row is an allocation: its address, its size, and its address on this device. Rows are sorted by column `from`.
#ifdef cl_intel_channels
// Inlined under a divergent condition, Intel's emulator takes its values from work-items that are not there.
__attribute__((noinline))
#endif
ulong cu2cl_convert_address(__global const ulong* rows, uint count, int from, ulong value) {
    uint low = 0, high = count;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (rows[3 * middle + from] <= value) low = middle + 1;
        else high = middle;
    }
    // A pointer just outside an allocation, such as array - 1, goes with the nearest one.
    ulong past = low > 0 ? sub_sat(value - rows[3 * low - 3 + from], rows[3 * low - 2]) : ULONG_MAX;
    ulong before = low < count ? rows[3 * low + from] - value : ULONG_MAX;
    if (value < 4096 || min(past, before) > 4096) return value;
    __global const ulong* row = rows + 3 * (past <= before ? low - 1 : low);
    return row[2 - from] + (value - row[from]);
}

__global void* cu2cl_pointer_at(__global const ulong* allocations, cu2cl_address address) {
    return (__global void*)(size_t)cu2cl_convert_address(allocations + 1, allocations[0], 0, address);
}

// printf and assert write records that the host formats. Returns where the items go, or 0 if the log is full.
__global uint* cu2cl_log_reserve(__global uint* log_words, uint stream, uint item_words) {
    uint capacity = log_words[1], words = item_words + 2;
    if (atomic_or(log_words, 0u) > capacity) return 0;
    uint start = atomic_add(log_words, words);
    if (start >= capacity) return 0;
    __global uint* record = log_words + 4 + start;
    record[0] = words <= capacity - start ? words : 0;
    if (record[0] == 0) return 0;
    record[1] = stream;
    return record + 2;
}

uint cu2cl_text_words_constant(__constant const char* text) {
    uint bytes = 0;
    while (text && text[bytes]) bytes++;
    return 2 + bytes / 4;
}

__global uint* cu2cl_log_text_constant(__global uint* item, __constant const char* text) {
    __global char* bytes = (__global char*)(item + 1);
    uint i = 0;
    for (; text && text[i]; i++) bytes[i] = text[i];
    bytes[i] = 0;
    item[0] = 5;
    return item + 2 + i / 4;
}

__global uint* cu2cl_log_32(__global uint* item, uint tag, uint bits) {
    item[0] = tag;
    item[1] = bits;
    return item + 2;
}

__global uint* cu2cl_log_64(__global uint* item, uint tag, ulong bits) {
    item[2] = bits >> 32;
    return cu2cl_log_32(item, tag, bits) + 1;
}

int cu2cl_printf_ssid(__global uint* log_words, __constant const char* format, __constant const char* a1, uint a2, double a3) {
    __global uint* item = cu2cl_log_reserve(log_words, 1, cu2cl_text_words_constant(format) + cu2cl_text_words_constant(a1) + 2 + 3);
    if (!item) return 3;
    item = cu2cl_log_text_constant(item, format);
    item = cu2cl_log_text_constant(item, a1);
    item = cu2cl_log_32(item, 1, a2);
    item = cu2cl_log_64(item, 4, as_ulong(a3));
    return 3;
}

#endif

#define N 64
#define warpSize 32

// A kernel argument may not hold pointers or bools, so a View arrives as its bytes.
typedef struct __attribute__((aligned(8))) {
    uchar bytes[328];
} View_bytes;

typedef struct {
    __global int* data CU2CL_WIDE;
    int weights[80] CU2CL_WIDE;
} View;
CU2CL_EXPECT_SIZE(View, 328);

typedef struct {
    __global float2* signal CU2CL_WIDE;
} Lambda;
CU2CL_EXPECT_SIZE(Lambda, 8);

// A kernel argument may not hold pointers or bools, so a Lambda arrives as its bytes.
typedef struct __attribute__((aligned(8))) {
    uchar bytes[8];
} Lambda_bytes;

#if CU2CL_BUILDS(1)
CU2CL_ONE_ITEM_A_BLOCK
__kernel void weigh(View_bytes view_value, int n, __constant int* CU2CL_RESTRICT taps, __global int* launches,
                    __global void* view_data, long view_data_offset, uint block_x) {
    View view = *(View*)&view_value;
    view.data = CU2CL_ADVANCE(view_data, CU2CL_OFFSET(view_data_offset));

    uint group_id_x = get_group_id(0);
    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    CU2CL_VECTORISE
    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
        const int i = group_id_x * local_size_x + local_id_x;
        if (i < n) view.data[i] = view.weights[i] * taps[i % 3];
        if (i == 0) atomic_add(launches, 1);
    }
}
#endif

#if CU2CL_BUILDS(2)
CU2CL_ONE_ITEM_A_BLOCK
__kernel void total_int(__global const int* CU2CL_RESTRICT values, __global int* CU2CL_RESTRICT sum,
                        __local int* restrict partial, long values_offset, long sum_offset,
                        __local uint4* dynamic_shared, uint block_x) {
    values = CU2CL_ADVANCE(values, CU2CL_OFFSET(values_offset));
    sum = CU2CL_ADVANCE(sum, CU2CL_OFFSET(sum_offset));
    __local int* reversed = (__local int*)dynamic_shared;

    uint lanes[1088];
    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    CU2CL_VECTORISE
    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
        reversed[N - 1 - local_id_x] = values[local_id_x];
    }
    int value[1040];
    CU2CL_VECTORISE
    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
        value[local_id_x] = reversed[local_id_x] * local_id_x;
    }
    for (int step = 16; step > 0; step /= 2) {
        CU2CL_VECTORISE
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            (lanes + 32)[local_id_x] = as_uint(value[local_id_x]);
        }
        CU2CL_VECTORISE
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            int exchanged = as_int(cu2cl_from_above_uint(lanes + 32, local_id_x, (uint)step, warpSize));
            value[local_id_x] += exchanged;
        }
    }
    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x += 32) {
        if (local_id_x % 32 == 0) partial[local_id_x / 32] = value[local_id_x];
    }
    for (uint local_id_x = 0; local_id_x < cu2cl_threads_below((long)0u + 1, local_size_x); local_id_x++) {
        if (local_id_x == 0) *sum = partial[0] + partial[1];
    }
}
#endif

#ifndef CU2CL_NO_DOUBLES

#if CU2CL_BUILDS(3)
CU2CL_ONE_ITEM_A_BLOCK
__kernel void follow(__global cu2cl_address* rows, __global int* largest, __global const ulong* cu2cl_allocations,
                     __global uint* cu2cl_log, __global int* launches, long rows_offset, uint block_x) {
    rows = CU2CL_ADVANCE(rows, CU2CL_OFFSET(rows_offset));

    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    CU2CL_VECTORISE
    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
        *largest = max(((__global int*)cu2cl_pointer_at(cu2cl_allocations, rows[0]))[1],
                       ((__global int*)cu2cl_pointer_at(cu2cl_allocations, rows[1]))[1]);
        cu2cl_printf_ssid(cu2cl_log, "%s %d %.2f\n", "printed", *launches, 0.25);
    }
}
#endif

#endif

static void Lambda_call(const Lambda* self, int i) {
    self->signal[i] = (float2)(i, 1);
}

#if CU2CL_BUILDS(4)
CU2CL_ONE_ITEM_A_BLOCK
__kernel void each_lambda(Lambda_bytes f_argument_value, __global void* CU2CL_RESTRICT f_signal, long f_signal_offset,
                          uint block_x) {
    Lambda f_argument = *(Lambda*)&f_argument_value;
    f_argument.signal = CU2CL_ADVANCE(f_signal, CU2CL_OFFSET(f_signal_offset));

    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    CU2CL_VECTORISE
    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
        Lambda f = f_argument;
        Lambda_call(&f, local_id_x);
    }
}
#endif
