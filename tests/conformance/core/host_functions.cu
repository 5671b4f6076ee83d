// What nvcc gives host code without an include, and functions that serve both sides through __CUDA_ARCH__.
#include <assert.h>
#include <stdio.h>
#include <math_constants.h>

#ifdef __CUDACC__
#define BOTH __host__ __device__ __forceinline__
#else
#define BOTH inline
#endif

BOTH int ones(unsigned v) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 200
    return 1000 + __popc(v);
#else
    int count = 0;
    for (; v; v &= v - 1) count++;
    return count;
#endif
}

BOTH float3 normalised(float3 v) {
    float scale = rsqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
    return make_float3(v.x * scale, v.y * scale, v.z * scale);
}

BOTH float mixture(int v) { return ones(v) + normalised(make_float3(v, 4, 12)).z + max(1.0, 2.5f * v) + CUDART_PI_F; }

__global__ void on_device(float *out, int v) {
    out[0] = mixture(v);
    out[1] = CUDART_INF_F;
    out[2] = CUDART_SQRT_TWO * CUDART_LN2_F;
}

int main(int argc, char **) {
    float *d, h[3], s, c;
    cudaMalloc(&d, sizeof h);
    on_device<<<1, 1>>>(d, 3);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("device %.2f %f %.4f, host %.2f\n", h[0], h[1], h[2], mixture(3));
    printf("min and max: %u %u %g %g %lld %llu %zu %g\n", max(-argc, 3u), min(3u, -argc), min(1.5f, 2.0), max(1.0, 2.5f),
           min(-5ll, 3ll), max(-1ll, 2ull), min(sizeof h, (size_t)7), max(NAN, 1.0f));
    printf("named: %u %u %lld %llu, abs %g\n", umin(4, 9), umax(4, 9), llmax(-4, -9), ullmin(4, 9), (double)abs(-2.5f));
    sincospif(0.25f, &s, &c);
    printf("float: %.5f %.5f %.5f %.5f %.5f %.5f %.5f\n", s, c, rsqrtf(3), rcbrtf(5), erfinvf(0.3f), normcdff(-1), cospif(0.4f));
    const double points[] = {1e-30, 0.001, 0.3, 0.7, 0.999};
    for (double p : points)
        printf("%g: %.10g %.10g %.10g %.10g %.10g %.10g %.10g\n", p, erfinv(p), erfcinv(p), normcdfinv(p), normcdf(-9 * p),
               erfcx(40 * p), sinpi(7 + p) + 2, rsqrt(p));
    printf("limits: %g %g %g %g %d\n", erfinv(1.0), erfcinv(2.0), normcdfinv(0.0), fabs(sinpi(1e300)), erfinv(1.5) != erfinv(1.5));
    printf("constants: %.9g %.17g %.17g %g\n", CUDART_PIO2_F, CUDART_PI, CUDART_L2E, CUDART_TWO_TO_M126_F);
    char *text = (char *)malloc(8);
    assert(text != NULL);
    printf("libc: %zu %c %d %d\n", strlen(strcpy(text, "abc")), toupper('q'), INT_MAX, time(NULL) > 0);
    free(text);
    dim3 shape(5), other = make_uint3(1, 2, 3);
    uint3 plain = other;
    printf("dim3: %u %u %u %u %zu\n", shape.x, shape.y, shape.z, plain.z, sizeof shape);
    return cudaGetLastError() != cudaSuccess;
}
