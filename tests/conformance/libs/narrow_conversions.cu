// Every FP8, half and bfloat16 pattern through the conversions between them, on the device and on the host.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include "../core/support.h"

const int patterns = 65536;
constexpr cudaRoundMode down = cudaRoundZero, up = cudaRoundPosInf;
template <class T> __host__ __device__ T with_bits(unsigned bits) { T value; value.__x = bits; return value; }
template <class T, class From> __host__ __device__ T as(From from) { T to; memcpy(&to, &from, sizeof to); return to; }
// A NaN's payload differs between GPUs.
__host__ __device__ unsigned bits(float x) { return x != x ? 1 : as<unsigned>(x); }
__host__ __device__ unsigned bits(__half x) { return bits(__half2float(x)); }
__host__ __device__ unsigned bits(__nv_bfloat16 x) { return bits(__bfloat162float(x)); }

#define FORMAT(X, T, T2, T4, kind) \
    X(T(h).__x) X(T(b).__x) X(T(f).__x) X(T(d).__x) X(T((int)i - 900).__x + 256 * T(i * 4099ull).__x) \
    X(__nv_cvt_float_to_fp8(f, __NV_NOSAT, kind)) X(__nv_cvt_halfraw2_to_fp8x2(__half2(h, -h), __NV_NOSAT, kind)) \
    X(bits((float)with_bits<T>(i))) X(bits((__half)with_bits<T>(i)) ^ 3 * bits((__nv_bfloat16)with_bits<T>(i >> 8))) \
    X((int)with_bits<T>(i) + 7 * (unsigned char)with_bits<T>(i) + 11 * (signed char)with_bits<T>(i) + 13 * (bool)with_bits<T>(i)) \
    X(T2(make_float2(f, 3)).__x) X(T4(make_float4(1, f, -f, 0.1f)).__x) X(T4(__half2(h, 2), __half2(3, h)).__x) \
    X(bits(((float2)with_bits<T2>(i)).y) + 5 * bits(((__half2)with_bits<T2>(i)).x) + 9 * bits(((float4)with_bits<T4>(i << 16)).z))
#define SCALE(X, saturate, mode) X(__nv_cvt_float_to_e8m0(f, saturate, mode) + 256 * __nv_cvt_double_to_e8m0(d, saturate, mode))
#define CASES(X) \
    X(bits(__nv_bfloat16(h))) X(bits(__half(b))) \
    FORMAT(X, __nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3) \
    FORMAT(X, __nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2) \
    SCALE(X, __NV_SATFINITE, down) SCALE(X, __NV_NOSAT, down) SCALE(X, __NV_NOSAT, up) \
    X(__nv_fp8_e8m0(b).__x + 256 * __nv_fp8_e8m0(f).__x) X(bits((float)with_bits<__nv_fp8_e8m0>(i))) \
    X(__nv_fp8x2_e8m0(make_float2(f, 3)).__x) X(bits(((float2)with_bits<__nv_fp8x2_e8m0>(i)).y))

__host__ __device__ void convert(unsigned i, unsigned *out) {
    const __half h = __ushort_as_half(i);
    const __nv_bfloat16 b = __ushort_as_bfloat16(i);
    // On a tie, or just beside it.
    const float f = as<float>(i << 16 | (i % 3 == 0));
    const double d = f != f ? 0 : __bfloat162float(b) * (1 + ((int)i % 3 - 1) * 0x1p-40);
    out += i;
#define RUN(...) *out = __VA_ARGS__, out += patterns;
    CASES(RUN)
}

__global__ void convert_all(unsigned *out) { convert(blockIdx.x * blockDim.x + threadIdx.x, out); }

int main() {
    std::vector<unsigned> on_host(40 * patterns);
    unsigned *out = upload(on_host), *own = on_host.data();
    convert_all<<<patterns / 256, 256>>>(out);
    for (int i = 0; i < patterns; i++) convert(i, own);
#define SHOW(...) printf("%08x ", digest(own, 4 * patterns)), report(#__VA_ARGS__, out, patterns), out += patterns, own += patterns;
    CASES(SHOW)
    return finish();
}
