// Every integer and packed-SIMD intrinsic, on all pairs of edge values.
#include "support.h"

#define LANES(X, name, ...) X(name##2(__VA_ARGS__)) X(name##4(__VA_ARGS__))
#define SIGNS(X, name) LANES(X, name##s, a, b) LANES(X, name##u, a, b)
#define SCALAR(X) \
    X(__brev(a)) X(__brevll(p)) X(__byte_perm(a, b, c & 0x7777)) X(__clz(a)) X(__clzll(p)) X(__ffs(a)) X(__ffsll(p)) \
    X(__popc(a)) X(__popcll(p)) X(__fns(a, b & 31, (int)(c % 7) - 3)) \
    X(__funnelshift_l(a, b, c)) X(__funnelshift_lc(a, b, c)) X(__funnelshift_r(a, b, c)) X(__funnelshift_rc(a, b, c)) \
    X(__hadd(i, j)) X(__rhadd(i, j)) X(__uhadd(a, b)) X(__urhadd(a, b)) X(__mul24(i, j)) X(__umul24(a, b)) \
    X(__mulhi(i, j)) X(__umulhi(a, b)) X(__mul64hi(p, q)) X(__umul64hi(p, q)) X(__sad(i, j, c)) X(__usad(a, b, c)) \
    X(__dp4a(i, j, (int)c)) X(__dp4a(a, b, c)) X(__dp2a_lo(i, j, (int)c)) X(__dp2a_lo(a, b, c)) X(__dp2a_hi(i, j, (int)c)) X(__dp2a_hi(a, b, c)) \
    X(abs(i | 1)) X(abs(i | 1) - 5 < 0) X(labs((long)p | 1)) X(llabs((long long)p | 1)) X(abs((short)a)) \
    X(min(i, j)) X(min(i, b)) X(max(a, j)) X(min((long long)p, (long long)q)) X(max((long long)p, q)) X(min((size_t)p, (size_t)q)) \
    X(max((char)a, (char)b)) X(min((unsigned short)a, (short)b)) X(umin(a, b)) X(umax(a, b)) X(llmin(p, q)) X(llmax(p, q)) \
    X(ullmin(p, q)) X(ullmax(p, q)) X(__ldg(values + threadIdx.x)) X(__vimax3_s32(i, j, c)) X(__vimin3_u32(a, b, c))
#define PACKED(X) \
    LANES(X, __vabs, a) LANES(X, __vabsss, a) LANES(X, __vneg, a) LANES(X, __vnegss, a) \
    LANES(X, __vadd, a, b) LANES(X, __vaddss, a, b) LANES(X, __vaddus, a, b) LANES(X, __vhaddu, a, b) \
    LANES(X, __vsub, a, b) LANES(X, __vsubss, a, b) LANES(X, __vsubus, a, b) \
    SIGNS(X, __vabsdiff) SIGNS(X, __vavg) SIGNS(X, __vmax) SIGNS(X, __vmin) SIGNS(X, __vsad) \
    LANES(X, __vcmpeq, a, b) LANES(X, __vcmpne, a, b) SIGNS(X, __vcmpge) SIGNS(X, __vcmpgt) SIGNS(X, __vcmple) SIGNS(X, __vcmplt) \
    LANES(X, __vseteq, a, b) LANES(X, __vsetne, a, b) SIGNS(X, __vsetge) SIGNS(X, __vsetgt) SIGNS(X, __vsetle) SIGNS(X, __vsetlt)

const int n = 16;
#define STORE(expression) *out = expression, out += n * n;
#define NAME(expression) #expression,

__global__ void evaluate(const unsigned *values, long long *out) {
    unsigned a = values[threadIdx.x], b = values[blockIdx.x], c = values[(threadIdx.x * 3 + blockIdx.x) % n];
    int i = a, j = b;
    unsigned long long p = (unsigned long long)a << 32 | b, q = (unsigned long long)c << 32 | a;
    out += blockIdx.x * n + threadIdx.x;
    SCALAR(STORE) PACKED(STORE)
}

int main() {
    const char *names[] = {SCALAR(NAME) PACKED(NAME)};
    long long *out = device_zeros<long long>(sizeof names / sizeof *names * n * n);
    evaluate<<<n, n>>>(upload(std::vector<unsigned>{0, 1, 31, 32, 45, 0x7fffffff, 0x80000000, 0xffffffff, 0x00800000, 0x80807f7f,
                                                    0x7fff8000, 0x01ff80fe, 0x12345678, 0xfedcba98, 0xff00ff00, 0x8001fffe}), out);
    for (const char *name : names) report(name, out, n * n), out += n * n;
    return finish();
}
