// Inline PTX of several instructions: carries, predicates, registers and branches. Also clocks and the DPX intrinsics.
#include "../core/support.h"

typedef unsigned long long u64;
const int n = 64;
#define R(type, constraint, text, ...) { type r; asm volatile(text : constraint(r) : __VA_ARGS__); *out = (u64)r; out += n; }
#define WORD(text) R(unsigned, "=r", text, "r"(a), "r"(b), "r"(c), "r"(p))
#define WIDE(text) R(u64, "=l", text, "l"(v), "l"(w), "r"(a), "r"(b))
#define SHORT(text) R(unsigned short, "=h", text, "h"((short)a), "h"((short)b))
#define REAL(text) R(unsigned, "=r", "{ .reg .f32 f; .reg .f64 d; .reg .pred p, q; .reg .b16 h, g; " text " }", "f"(x), "f"(y), "r"(a))
#define COMPARE(order) "setp." order " p, %1, %2; @p add.u32 r, r, 1; shl.b32 r, r, 1;"
#define CASES(X) \
    X(WORD("{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, t, %3; addc.u32 %0, t, t; }")) \
    X(WORD("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %1; subc.u32 %0, t, 5; }")) \
    X(WORD("{ .reg .u32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }")) \
    X(WORD("{ .reg .u32 t; add.cc.u32 t, %1, %2; subc.u32 %0, 0, 0; }")) \
    X(WORD("{ .reg .u32 t<2>; mad.lo.cc.u32 t0, %1, %2, %3; madc.hi.cc.u32 t1, %1, %2, %3; madc.lo.u32 %0, t0, t1, 1; }")) \
    X(WIDE("{ .reg .u64 t; add.cc.u64 t, %1, %2; madc.hi.cc.u64 t, %1, %2, t; addc.u64 %0, t, 0; }")) \
    X(WORD("{ .reg .pred p; .reg .u32 r; mov.u32 r, 0;" COMPARE("lt.s32") COMPARE("ge.u32") COMPARE("eq.b32") COMPARE("hi.u32") "mov.u32 %0, r; }")) \
    X(REAL(".reg .u32 r; mov.u32 r, 0;" COMPARE("ltu.f32") COMPARE("ne.f32") COMPARE("equ.f32") COMPARE("ge.f32") COMPARE("nan.f32") "mov.u32 %0, r;")) \
    X(WORD("{ .reg .pred p, q, s; setp.lt.u32 s, %4, 20; setp.gt.xor.s32 p|q, %1, %2, !s; selp.u32 %0, 1, 2, p; @!q add.u32 %0, %0, 4; }")) \
    X(WORD("{ .reg .pred p, q; setp.lt.s32 p, %1, 0; setp.le.s32 q, %2, %3; and.pred p, p, q; not.pred q, q; or.pred p, p, q; selp.b32 %0, %1, -7, p; }")) \
    X(WORD("set.lt.u32.s32 %0, %1, %2;")) X(WORD("slct.u32.s32 %0, %1, %2, %3;")) \
    X(WORD("{ .reg .pred p; .reg .u32 i; mov.u32 %0, 1; mov.u32 i, %4;\nagain: setp.eq.u32 p, i, 0; @p bra done; // a loop\n" \
           "mad.lo.u32 %0, %0, 3, i; sub.u32 i, i, 1; bra.uni again;\ndone: }")) \
    X(WORD("{ .reg .u32 t; mov.u32 t, %1; { .reg .u32 t; /* another */ neg.s32 t, %2; abs.s32 %0, t; } xor.b32 %0, %0, t; }")) \
    X(WORD("{ .reg .u32 t; add.u32 t, %4, 1; div.s32 %0, %1, t; rem.u32 t, %2, t; sad.s32 %0, %0, %3, t; }")) \
    X(WORD("{ .reg .u32 t; add.sat.s32 t, %1, %2; mul24.lo.s32 %0, t, %3; cnot.b32 t, %4; dp4a.u32.s32 %0, %0, %1, t; }")) \
    X(WIDE("{ .reg .u64 t; mul.wide.s32 t, %3, %4; mad.wide.u32 %0, %3, %4, t; }")) \
    X(WIDE("{ .reg .u32 s, t; popc.b64 s, %1; clz.b64 t, %2; mov.b64 %0, {s, t}; }")) \
    X(WORD("{ .reg .b16 l, h; mov.b32 {l, h}, %1; mov.b32 {_, h}, %2; mov.b32 %0, {h, l}; }")) \
    X(SHORT("{ .reg .b16 t; mul.lo.s16 t, %1, %2; shr.s16 t, t, 3; max.u16 %0, t, %2; }")) \
    X(WORD("{ .reg .u32 t; cvt.s32.s8 t, %1; cvt.sat.u8.s32 %0, %2; add.u32 %0, %0, t; }")) X(WIDE("cvt.s64.s32 %0, %3;")) \
    X(WORD("vshr.u32.u32.u32.clamp.add %0, %1, %4, %2;")) X(WORD("vabsdiff.s32.s32.s32.add %0, %1, %2, %3;")) \
    X(WORD("vmin.s32.s32.s32.max %0, %1, %2, %3;")) \
    X(REAL("cvt.rni.s32.f32 %0, %1;")) X(REAL("cvt.rmi.u32.f32 %0, %1;")) X(REAL("cvt.rz.f32.s32 f, %3; mov.b32 %0, f;")) \
    X(REAL("cvt.rpi.f32.f32 f, %2; cvt.sat.f32.f32 f, f; mov.b32 %0, f;")) X(REAL("cvt.rn.f16.f32 h, %2; cvt.f32.f16 f, h; mov.b32 %0, f;")) \
    X(REAL("cvt.f64.f32 d, %2; mul.rn.f64 d, d, 0d3FB999999999999A; cvt.rm.f32.f64 f, d; mov.b32 %0, f;")) \
    X(REAL("add.rz.f32 f, %2, 0f3DCCCCCD; div.rp.f32 f, f, 3.0; neg.f32 f, f; fma.rm.f32 f, f, f, %2; mov.b32 %0, f;")) \
    X(REAL("mul.ftz.f32 f, %2, 0f00900000; mov.b32 %0, f;")) \
    X(WORD("{ .reg .pred p; shfl.sync.up.b32 %0|p, %1, 3, 0x1000, -1; @p add.u32 %0, %0, %2; }")) \
    X(WORD("{ .reg .pred p; shfl.sync.down.b32 %0|p, %1, 5, 20, -1; @!p mov.u32 %0, 0; }")) \
    X(WORD("{ .reg .u32 t; shfl.sync.bfly.b32 t, %1, 6, 31, -1; shfl.sync.idx.b32 %0, t, %4, 0x181f, 0xffffffff; }")) \
    X(WORD("{ .reg .pred p; setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, !p, -1; vote.sync.all.pred p, p, -1; @p mov.u32 %0, 0; }")) \
    X({ bool high; *out = __vibmax_s32(a, b, &high) + ((u64)high << 40); out += n; }) \
    X({ bool high; *out = __vibmin_s32(a, b, &high) + ((u64)high << 40); out += n; }) \
    X({ bool high; *out = __vibmax_u32(a, b, &high) + ((u64)high << 40); out += n; }) \
    X({ bool high; *out = __vibmin_u32(a, b, &high) + ((u64)high << 40); out += n; }) \
    X(PAIRED(__vibmax_s16x2)) X(PAIRED(__vibmin_s16x2)) X(PAIRED(__vibmax_u16x2)) X(PAIRED(__vibmin_u16x2))
#define PAIRED(pick) { bool high, low; *out = pick(a, b, &high, &low); *out += (u64)(2 * high + low) << 40; out += n; }

__global__ void instructions(const unsigned *in, u64 *out) {
    unsigned t = threadIdx.x, a = in[t], b = in[t * 7 % n], c = in[(t * 11 + 5) % n], p = t * 5 % 41;
    u64 v = (u64)a << 32 | b, w = (u64)c << 32 | a;
    float y = fmaf((int)t - 30, 0.3f, 0.05f), x = t == 9 ? __int_as_float(0x7fffffff) : t % 4 ? (int)a * 2.5f : y;
    out += t;
#define RUN(code) code
    CASES(RUN)
}

// As in libraries of large numbers, the carry passes from one function to the next.
__device__ __forceinline__ unsigned add_first(unsigned a, unsigned b) { asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
__device__ __forceinline__ unsigned add_next(unsigned a, unsigned b) {
    unsigned r;
    asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
    return r;
}

__global__ void statements(unsigned *words, unsigned *out) {
    __shared__ unsigned total;
    unsigned *own = out + 8 * threadIdx.x, x = words[threadIdx.x], y = words[threadIdx.x + 1];
    unsigned low = add_first(x, 0xfffffff0), middle = add_next(y, ~y), high = add_next(0, 0);
    own[0] = low, own[1] = middle, own[2] = high;
    // An input keeps its value when the same variable is an output.
    asm("mov.u32 %0, %3; mov.u32 %1, %2;" : "=r"(x), "=r"(y) : "r"(x), "r"(y));
    own[3] = x - 2 * y;
    asm volatile("{ .reg .pred odd; .reg .u32 bit;");
    asm volatile("and.b32 bit, %0, 1; setp.ne.u32 odd, bit, 0;" ::"r"(x));
    asm volatile("@odd st.global.u32 [%0+16], %1; }" ::"l"(own), "r"(y) : "memory");
    asm volatile("{ .reg .u64 at; add.u64 at, %1, 4; ld.acquire.gpu.global.u32 %0, [at]; }" : "=r"(own[5]) : "l"(words + threadIdx.x) : "memory");
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    asm volatile("red.add.u32 [%0], %1; red.relaxed.gpu.global.max.u32 [%2], %1;" ::"l"(&total), "r"(x >> 4), "l"(out + 6) : "memory");
    __syncthreads();
    asm volatile("atom.global.cas.b32 %0, [%1], 0, %2;" : "=r"(x) : "l"(own + 7), "r"(total) : "memory");
}

__device__ u64 nanoseconds() { u64 now; asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now)); return now; }

__global__ void wait(int *out) {
    const long long start = clock64();
    const unsigned short_start = clock();
    const u64 then = nanoseconds();
    long long last = start;
    bool has_gone_back = false;
    while (last - start < 20000) {
        __nanosleep(100);
        const long long now = clock64();
        has_gone_back |= now < last;
        last = now;
    }
    while (nanoseconds() - then < 5000) {}
    unsigned low;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(low));
    atomicAdd(out, !has_gone_back && (unsigned)clock() - short_start >= 19000 && low - short_start >= 19000);
}

int main() {
    std::vector<unsigned> values{0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x80, 0xff00ff00, 0xffffffff};
    while (values.size() <= n) values.push_back(rnd(1 << 24) * 2654435761u);
    unsigned *in = upload(values), *words = device_zeros<unsigned>(64);
    u64 *out = device_zeros<u64>(n * 64);
    instructions<<<1, n>>>(in, out);
    int number = 0;
#define SHOW(...) printf("%d %.70s", ++number, #__VA_ARGS__), report("", out, n), out += n;
    CASES(SHOW)
    statements<<<1, 8>>>(in, words);
    list("statements", words, 64);
    int *waited = device_zeros<int>(1);
    wait<<<2, 40>>>(waited);
    list("waited", waited, 1);

    bool high, low;
    const unsigned a = values[20], b = values[21], c = values[22], pair = __vibmin_s16x2(a, b, &high, &low);
    printf("on the host: %u %d %d %d %u %u %u\n", pair, high, low, __vimax3_s32_relu(a, b, c), __viaddmin_u16x2(a, b, c),
           __viaddmax_s16x2_relu(a, b, c), __vimin_s16x2_relu(a, b));
    return finish();
}
