// kthLaw of kth_law.cuh, ported word for word, in the same precision. It takes the place of the generated file.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define K 0.1f

__kernel void kthLaw_entry(__global float2* out, __global const float2* spectrum, int n, long out_offset,
                           long spectrum_offset) {
    int i = get_global_id(0);
    if (i < n) {
        float2 c = spectrum[spectrum_offset / 8 + i];
        float magnitude = sqrt(pow((double)c.x, 2.0) + pow((double)c.y, 2.0));
        float m = pow(magnitude, K), a = atan2(c.y, c.x);
        out[out_offset / 8 + i] = (float2)(m * cos(a), m * sin(a));
    }
}
