// Each kernel runs as two groups of four work-items, on buffers of zeros. The line above it has the bytes that one
// work-item reads and writes, worked out by hand.
#define AT(p) p[get_global_id(0)]
#define TWICE(x) ((x) + (x))

typedef struct {
    short tag;
    float4 value;
} Item;

__constant int table[2] = {1, 2};

// 12 8
__kernel void plain(__global int* a, __global int* b) {
    AT(a) = TWICE(AT(b)) + table[get_local_id(0) % 2] + sizeof(AT(b));
    AT(a)++;
}

static float helper(__global const float* p, int rounds);
int none(void) { return ROUNDS; }

// 12 8
__kernel void helpers(__global float2* a, __global float* b) { AT(a) = (float2)helper(b, none()); }

static float helper(__global const float* p, int rounds) {
    float sum = 0;
    #pragma unroll ROUNDS
    for (int i = 0; i < rounds; i++) sum += as_float(as_int(p[i]));
    return sum;
}

// 50 44
__kernel void parts(__global Item* a, __global Item* b) {
    Item copy = AT(b);
    AT(a) = copy;
    AT(a).value.xy = (float2)AT(b).tag;
    (&AT(a))->value.z += AT(b).value.w + (&AT(b).value)->x + AT(b).value.y;
}

// 68 16
__kernel void vectors(__global int4* a, __global int2* b) {
    const int4 joined = (int4)(AT(b), AT(a).z, 1);
    const int listed[2] = {AT(b).x, AT(b).y};
    AT(a) = AT(a) ? joined + listed[1] : -AT(a) << AT(a);
}

// 28 32
__kernel void builtins(__global float* a, __global int* b) {
    const size_t i = get_global_id(0);
    __local float staged[8];
    vstore4((float4)(vload3(i, a + 200), 1), i, a);
    vstore_half2(vload_half4(i, (__global half*)(a + 300)).xy, i, (__global half*)(a + 100));
    atomic_inc(b);
    staged[i] = fract(1.5f, a + 400 + i);
    atomic_xchg(b + 1, 0);
}

// 16 2
__kernel void shared_copies(__global int* a, __global int* b) {
    __local int staged[16];
    event_t done = async_work_group_copy(staged, b, 16, 0);
    wait_group_events(1, &done);
    done = async_work_group_copy(a + 2 * get_group_id(0), staged, 2, 0);
    wait_group_events(1, &done);
}

// 5 3
__kernel void choices(__global int* a, __global int* b) {
    if (get_local_id(0) == 0) return;
    AT(a) = get_local_id(0) == 1 || AT(b) ? 1 : AT(b) + (get_local_id(0) == 2 && AT(b));
}

// 12 12
__kernel void calls_kernel(__global int* a, __global int* b) {
    plain(a, b);
    AT(b) = 1;
}
