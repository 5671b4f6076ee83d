// An image as a user may have edited it. image.json has only `sums` and `gone`, and the CUDA lines of the former.
#pragma OPENCL EXTENSION cl_intel_channels : enable
#define DEPTH 16
channel float2 samples[2] __attribute__((depth(DEPTH)));
__constant short window[4] = {1, 3, 3, 1};

float step_of(float sum, float x) { return sum * 0.5f + x; }

__attribute__((max_global_work_dim(0)))
__kernel void sums(__global float* restrict out, __global const float* restrict in, int n,
                   __local __attribute__((local_mem_size(256))) int* bins) {
    float sum = 0, last = 0, latest = 0;
    for (int i = 0; i < n; i++) {
        sum = step_of(sum, in[i]);
        out[i] += last;
        last = in[i];
        latest = -sum;
    }
    for (int i = 3; i < n; i++) out[i] = out[i - 3];
    for (int i = 0; i < n; i++) { float2 v; v.x = out[i + 3]; v.y = v.x; vstore2(v, 0, out + i); }
    #pragma ivdep
    for (int i = 0; i < n; i++)
        bins[(int)in[i]]++;
    for (int i = 0; i < n; i++) out[0] += latest;
    for (int i = 0; i < n; i++) out[0] += latest;
}

__attribute__((max_global_work_dim(0)))
__kernel void tiles(__global int* a, __global const int* b, int k) {
    __local int tile[4][8];
    int registers[4], memory[10];
    #pragma unroll
    for (int i = 0; i < 4; i++) registers[i] = k * b[i];
    for (int i = 0; i < 10; i++) memory[i] = window[i & 3] / k;
    for (int y = 0; y < 4; y++) {
        #pragma unroll 2
        for (int x = 0; x < 8; x++) tile[y][x] += registers[0] ^ registers[3];
    }
    #pragma ivdep array(memory)
    for (int i = 0; i < k; i++) a[i] = b[i] + memory[i] + tile[0][i];
    write_channel_intel(samples[0], (float2)(k, 1));
}

__attribute__((max_global_work_dim(0))) __attribute__((autorun))
__kernel void relay() {
    while (true) write_channel_intel(samples[1], sqrt(read_channel_intel(samples[0])));
}

__attribute__((reqd_work_group_size(64, 1, 1))) __attribute__((num_simd_work_items(4)))
__kernel void wide(__global double* p, __local int* unsized) { p[get_global_id(0)] /= 3.0; }
