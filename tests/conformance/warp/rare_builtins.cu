// The rows of the built-in table that no other program uses.
#include <cfloat>
#include <cmath>
#include "../core/support.h"

// CUDA 13 has no warp operations without a mask, so the recording is of the forms with one. Only Clang defines this.
#ifdef __CUDA__
#define OLD(name, ...) name(__VA_ARGS__)
#else
#define OLD(name, ...) name##_sync(~0u, __VA_ARGS__)
#endif

#define PICK(X, name) X(name##_s32(a, b, c)) X(name##_u32(a, b, c)) X(name##_s16x2(a, b, c)) X(name##_u16x2(a, b, c)) \
    X(name##_s32_relu(a, b, c)) X(name##_s16x2_relu(a, b, c))
#define BITS(value) (isnan(value) ? 1 : __float_as_uint(value))
#define FUSED(X, mode) X(BITS(__fmaf_ieee_##mode(f, g, 0.1f)))
#define SCOPED(X, name, ...) X(name##_block(cell, __VA_ARGS__)) X(name##_system(cell, __VA_ARGS__)) X(*cell)
#define CASES(X) \
    PICK(X, __vimax3) PICK(X, __vimin3) PICK(X, __viaddmax) PICK(X, __viaddmin) \
    X(__vimax_s32_relu(a, b)) X(__vimin_s32_relu(a, b)) X(__vimax_s16x2_relu(a, b)) X(__vimin_s16x2_relu(a, b)) \
    FUSED(X, rn) FUSED(X, rz) FUSED(X, ru) FUSED(X, rd) \
    X(!!__finite(d) + 2 * !!__finitef(f) + 4 * !!__isinf(d) + 8 * !!__isinff(f) + 16 * !!__isnan(d) + 32 * !!__isnanf(f)) \
    X(!!__signbit(d) + 2 * !!__signbitf(f)) X(fabsf(f) < 1e9f ? llrintf(f) + 3 * llround(d) + 7 * lroundf(f) : 0) \
    SCOPED(X, atomicAnd, a | b) SCOPED(X, atomicOr, c & b) SCOPED(X, atomicXor, a) SCOPED(X, atomicSub, c) SCOPED(X, atomicMin, b) \
    SCOPED(X, atomicMax, c) SCOPED(X, atomicExch, a % 4) SCOPED(X, atomicInc, 3) SCOPED(X, atomicDec, 2) SCOPED(X, atomicCAS, 1, b) \
    X(__ldca(in + t) + __ldcg(in + t) + __ldcs(in + t) + __ldcv(in + t) + __ldlu(in + t)) \
    X((__stcg(cell, a), *cell)) X((__stcs(cell, b), *cell)) X((__stwb(cell, c), *cell)) X((__stwt(cell, a), __threadfence_block(), __threadfence_system(), *cell))
#define WARP_CASES(X) \
    X(OLD(__shfl, a, t + 3)) X(OLD(__shfl_up, a, 2, 8)) X(OLD(__shfl_down, a, 5)) X(OLD(__shfl_xor, a, 9, 16)) \
    X(OLD(__ballot, a % 3)) X(OLD(__any, a == 1)) X(OLD(__all, a != 1)) X(__uni_sync(~0u, a != 1)) X(__activemask()) \
    X(__reduce_add_sync(~0u, a)) X(__reduce_min_sync(~0u, (int)a)) X(__reduce_min_sync(~0u, a | 2)) X(__reduce_and_sync(~0u, a | 0xf0)) \
    X(__reduce_or_sync(~0u, a & b & 0x10101)) X(__reduce_xor_sync(~0u, a))

const int n = 64;
#define STORE(value) *out = value, out += n;

__global__ void alone(const unsigned *in, unsigned *cells, unsigned *out) {
    unsigned t = threadIdx.x, a = in[t], b = in[(t * 7 + 3) % n], c = in[(t * 11 + 5) % n], *cell = cells + t;
    float f = t < 12 ? __uint_as_float(a) : (int)a / 1e6f, g = (int)b / 3e8f;
    double d = t < 12 ? __hiloint2double(a, 0) : f;
    *cell = ~c;
    out += t;
    CASES(STORE)
}

__global__ void together(const unsigned *in, unsigned *out) {
    unsigned t = threadIdx.x, a = in[t], b = in[(t * 7 + 3) % n];
    out += t;
    WARP_CASES(STORE)
}

int main() {
    std::vector<unsigned> values{0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x7f800000, 0xff800000, 0x7ff00000, 0x8000, 0x7fff8000, 0x7f7fffff};
    while (values.size() < n) values.push_back(rnd(1 << 24) * 2654435761u);
    unsigned *in = upload(values), *out = device_zeros<unsigned>(128 * n);
#define SHOW(value) report(#value, out, n), out += n;
    alone<<<1, n>>>(in, device_zeros<unsigned>(n), out);
    CASES(SHOW)
    together<<<1, n>>>(in, out);
    WARP_CASES(SHOW)
    return finish();
}
