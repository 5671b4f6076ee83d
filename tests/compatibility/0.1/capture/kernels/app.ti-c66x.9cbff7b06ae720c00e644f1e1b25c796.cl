// Translated from app.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// Uses every way in which a port meets the runtime. Each result is compared with the same sum made on the host.

#ifndef CU2CL_NO_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#endif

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

typedef struct {
    __global int* data CU2CL_WIDE;
    int weights[80] CU2CL_WIDE;
} View;
CU2CL_EXPECT_SIZE(View, 328);

// A kernel argument may not hold pointers or bools, so a View arrives as its bytes.
typedef struct __attribute__((aligned(8))) {
    uchar bytes[328];
} View_bytes;

typedef struct {
    __global float2* signal CU2CL_WIDE;
} Lambda;
CU2CL_EXPECT_SIZE(Lambda, 8);

// A kernel argument may not hold pointers or bools, so a Lambda arrives as its bytes.
typedef struct __attribute__((aligned(8))) {
    uchar bytes[8];
} Lambda_bytes;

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

__kernel void total_int(__global const int* values, __global int* sum, __local int* reversed, __local uint* cu2cl_lanes,
                        __local int* partial) {
    reversed[N - 1 - (uint)get_local_id(0)] = values[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int value = reversed[get_local_id(0)] * get_local_id(0);
    for (int step = 16; step > 0; step /= 2)
        value += cu2cl_shuffle_int(value, cu2cl_lane_down((uint)step, warpSize), cu2cl_lanes);
    if (get_local_id(0) % 32 == 0) partial[get_local_id(0) / 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) *sum = partial[0] + partial[1];
}

__kernel void total_int_entry(__global const int* values, __global int* sum, __local uint* cu2cl_lanes,
                              __local int* partial, long values_offset, long sum_offset,
                              __local uint4* dynamic_shared) {
    total_int(CU2CL_ADVANCE(values, values_offset), CU2CL_ADVANCE(sum, sum_offset), (__local int*)dynamic_shared,
              cu2cl_lanes, partial);
}

#ifndef CU2CL_NO_DOUBLES

__kernel void follow(__global cu2cl_address* rows, __global int* largest, __global const ulong* cu2cl_allocations,
                     __global uint* cu2cl_log, __global int* launches) {
    *largest = max(((__global int*)cu2cl_pointer_at(cu2cl_allocations, rows[0]))[1],
                   ((__global int*)cu2cl_pointer_at(cu2cl_allocations, rows[1]))[1]);
    cu2cl_printf_ssid(cu2cl_log, "%s %d %.2f\n", "printed", *launches, 0.25);
}

__kernel void follow_entry(__global cu2cl_address* rows, __global int* largest, __global const ulong* cu2cl_allocations,
                           __global uint* cu2cl_log, __global int* launches, long rows_offset) {
    follow(CU2CL_ADVANCE(rows, rows_offset), largest, cu2cl_allocations, cu2cl_log, launches);
}

#endif

void Lambda_call(const Lambda* self, int i) {
    self->signal[i] = (float2)(i, 1);
}

void each_lambda(Lambda f) {
    Lambda_call(&f, get_local_id(0));
}

__kernel void each_lambda_entry(Lambda_bytes f_value, __global void* f_signal, long f_signal_offset) {
    Lambda f = *(Lambda*)&f_value;
    f.signal = CU2CL_ADVANCE(f_signal, f_signal_offset);
    each_lambda(f);
}
