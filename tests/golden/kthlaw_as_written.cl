// Translated from kthlaw_as_written.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// The k-th law as it is found in the wild: promotions to double, device pointers in globals, calls inside a macro.

#ifndef CU2CL_NO_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// pow(x, 2). Clearing the sign bit keeps the product from being fused with a sum, which would skip its rounding.
// NVIDIA's compiler would see through fabs.
double cu2cl_square_double(double x) { return as_double(as_ulong(x * x) << 1 >> 1); }

#endif

// A pointer into the middle of an allocation arrives as the allocation and an offset in bytes.
#define CU2CL_ADVANCE(buffer, offset) ((__global void*)((__global char*)(buffer) + (offset)))

int cu2cl_mul24_int(uint a, uint b) { return (uint)((int)(a << 8) >> 8) * (uint)((int)(b << 8) >> 8); }

uint cu2cl_mul24_uint(uint a, uint b) { return (uint)((uint)(a << 8) >> 8) * (uint)((uint)(b << 8) >> 8); }

#ifndef CU2CL_NO_DOUBLES

__kernel void kthLaw(__global float2* d_afft, int dataN) {
    int afftIdx = get_global_id(0);
    if (afftIdx < dataN) {
        float2 c = d_afft[afftIdx];
        float magnitude = pow((double)sqrt((float)(cu2cl_square_double((double)c.x) +
                                                   cu2cl_square_double((double)c.y))), 0.1);
        float angle = atan2(c.y, c.x);
        d_afft[afftIdx].x = magnitude * cos(angle);
        d_afft[afftIdx].y = magnitude * sin(angle);
    }
}

__kernel void kthLaw_entry(__global float2* d_afft, int dataN, long d_afft_offset) {
    kthLaw(CU2CL_ADVANCE(d_afft, d_afft_offset), dataN);
}

#endif

__kernel void pointwiseMul(__global float2* a, __global const float2* b, int size) {
    const int numThreads = cu2cl_mul24_int((uint)get_local_size(0), (uint)get_num_groups(0));
    for (int i = cu2cl_mul24_uint((uint)get_group_id(0), (uint)get_local_size(0)) + get_local_id(0); i < size;
         i += numThreads) {
        float re = a[i].x * b[i].x + a[i].y * b[i].y;
        a[i].y = (a[i].y * b[i].x - a[i].x * b[i].y) / 2.f;
        a[i].x = re * .5f;
    }
}

__kernel void pointwiseMul_entry(__global float2* a, __global const float2* b, int size, long a_offset, long b_offset) {
    pointwiseMul(CU2CL_ADVANCE(a, a_offset), CU2CL_ADVANCE(b, b_offset), size);
}
