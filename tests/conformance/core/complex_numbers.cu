// All of cuComplex.h on both sides, with values whose squares would overflow or vanish.
#include <cuComplex.h>
#include "support.h"

__constant__ cuFloatComplex twiddles[2] = {{0, 1}, {0.5f, -2}};

__host__ __device__ void in_float(cuComplex a, cuComplex b, cuComplex *out) {
    out[0] = cuCaddf(a, cuConjf(b));
    out[1] = cuCsubf(a, b);
    out[2] = cuCdivf(a, b);
    out[3] = make_cuComplex(cuCabsf(a), cuCrealf(b) - cuCimagf(b));
    out[4] = cuCmulf(out[2], b);
    out[5] = cuCfmaf(out[2], make_cuFloatComplex(2, -1), out[2]);
}

__host__ __device__ void in_double(cuDoubleComplex a, cuDoubleComplex b, cuDoubleComplex *out) {
    out[0] = cuCadd(a, cuConj(b));
    out[1] = cuCsub(a, b);
    out[2] = cuCdiv(a, b);
    out[3] = make_cuDoubleComplex(cuCabs(a), cuCreal(b) - cuCimag(b));
    out[4] = cuCmul(out[2], b);
    out[5] = cuCfma(out[2], make_cuDoubleComplex(2, -1), out[2]);
}

__host__ __device__ cuDoubleComplex widened(cuComplex z, double scale) {
    cuDoubleComplex wide = cuComplexFloatToDouble(z);
    wide.x *= scale, wide.y *= scale;
    return wide;
}

__global__ void evaluate(const cuComplex *in, cuComplex *singles, cuDoubleComplex *doubles, cuComplex shift, cuComplex *sum) {
    __shared__ cuFloatComplex terms[4];
    int t = threadIdx.x;
    in_float(in[2 * t], in[2 * t + 1], singles + 6 * t);
    in_double(widened(in[2 * t], 1e200), widened(in[2 * t + 1], 1e200), doubles + 6 * t);
    terms[t] = cuCmulf(cuComplexDoubleToFloat(make_cuDoubleComplex(t, 0.25)), twiddles[t % 2]);
    __syncthreads();
    if (t == 0)
        for (*sum = shift; t < 4; t++) *sum = cuCaddf(*sum, terms[t]);
}

template <class Complex> static void print(const char *name, const Complex *z, int digits) {
    printf("%s", name);
    for (int k = 0; k < 6; k++) printf(" (%.*g %.*g)", digits, z[k].x, digits, z[k].y);
    printf("\n");
}

int main() {
    std::vector<cuComplex> in = {{3, 4}, {1, -2}, {-5, 12}, {0.5f, 0.25f}, {3e30f, -4e30f}, {2e30f, 1e30f}, {6e-30f, 8e-30f}, {-1e-30f, 2e-30f}};
    cuComplex *singles = device_zeros<cuComplex>(25), f[6];
    cuDoubleComplex *doubles = device_zeros<cuDoubleComplex>(24), d[6];
    evaluate<<<1, 4>>>(upload(in), singles, doubles, make_cuComplex(10, 20), singles + 24);
    for (int t = 0; t < 4; t++) {
        in_float(in[2 * t], in[2 * t + 1], f);
        in_double(widened(in[2 * t], 1e200), widened(in[2 * t + 1], 1e200), d);
        print("device", download(singles + 6 * t, 6).data(), 4);
        print("host  ", f, 4);
        print("device", download(doubles + 6 * t, 6).data(), 10);
        print("host  ", d, 10);
    }
    cuComplex sum = download(singles + 24, 1)[0];
    printf("sum %g %g\n", sum.x, sum.y);
    return finish();
}
