#define FAULT 0
// One kernel for each way in which a launch can reach memory. FAULT, if defined, plants an error in one of them.
#ifndef FAULT
#define FAULT 0
#endif

__kernel void turn(__global char* base, long offset, int n, float angle) {
    __global float2* points = (__global float2*)(base + offset);
    int i = get_global_id(0);
    if (i >= n) return;
    float2 p = points[i];
    points[i] = (float2)(p.x * cos(angle) - p.y * sin(angle), p.x * sin(angle) + p.y * cos(angle));
    if (FAULT == 1 && i == 37 && angle > 0.25f) points[i].y = 1000;
    if (FAULT == 2 && i == 0) points[-1].x = NAN;
}

// `in` and `out` are the two halves of one allocation.
__kernel void smooth(__global const float* in, __global float* out, long in_offset, long out_offset, int n,
                     __global const float* taps) {
    in += in_offset / 4;
    out += out_offset / 4;
    int i = get_global_id(0);
    if (i < n) out[i] = taps[0] * in[i] + taps[1] * in[(i + 1) % n];
    if (FAULT == 3 && i == 5) out[i] = -1;
}

typedef struct {
    char tag;
    float2 position;
    int id;
} Particle;

__kernel void advance(__global Particle* particles, __global int* moves) {
    __global Particle* own = particles + get_global_id(0);
    own->position += (float2)(0.1f, 0.2f);
    own->id = 100000 + get_global_id(0) + (FAULT == 4 && get_global_id(0) == 3);
    atomic_add(moves, FAULT == 5 ? 2 : 1);
    // Padding may hold anything.
    ((__global char*)own)[1] = FAULT;
}

__kernel void scale_rows(__global const ulong* rows, __global const ulong* table) {
    ulong address = rows[get_global_id(1)];
    __global const ulong* entry = table + 1;
    while (address - entry[0] >= entry[1]) entry += 3;
    __global float* row = (__global float*)(entry[2] + (address - entry[0]));
    float value = row[get_global_id(0)] * 1.1f;
    // Every fault also changes the rounding here, which must not count as a difference.
    row[get_global_id(0)] = FAULT != 0 ? nextafter(value, 0.0f) : value;
    if (FAULT == 6 && get_global_id(1) == 2 && get_global_id(0) == 7) row[7] = 0;
}
