// Every instruction of inline PTX that has a portable form, on edge values.
#include "../core/support.h"

const int n = 64;
#define R(type, constraint, text, ...) { type r; asm(text : constraint(r) : __VA_ARGS__); *out = (unsigned long long)r; out += n; }
#define WORD(text, ...) R(unsigned, "=r", text, __VA_ARGS__)
#define WIDE(text, ...) R(unsigned long long, "=l", text, __VA_ARGS__)
#define SPECIAL(name) { unsigned r; asm volatile("mov.u32 %0, %%" name ";" : "=r"(r)); *out = r; out += n; }
#define TWO(op) WORD(op " %0, %1, %2;", "r"(a), "r"(b))
#define THREE(op) WORD(op " %0, %1, %2, %3;", "r"(a), "r"(b), "r"(c))
#define REAL(text, ...) { float r; asm(text : "=f"(r) : __VA_ARGS__); *out = (long long)rintf(r * 64); out += n; }
#define ROUGH(op) REAL(op " %0, %1;", "f"(x))
#define CASES(X) \
    X(SPECIAL("laneid")) X(SPECIAL("lanemask_eq")) X(SPECIAL("lanemask_lt")) X(SPECIAL("lanemask_le")) X(SPECIAL("lanemask_ge")) \
    X(SPECIAL("lanemask_gt")) X(SPECIAL("tid.y")) X(SPECIAL("ntid.x")) \
    X(TWO("add.s32")) X(TWO("sub.u32")) X(TWO("mul.lo.s32")) X(TWO("mul.hi.s32")) X(TWO("mul.hi.u32")) X(TWO("and.b32")) X(TWO("or.b32")) \
    X(TWO("xor.b32")) X(TWO("min.s32")) X(TWO("max.u32")) X(THREE("mad.lo.s32")) X(THREE("mad.hi.u32")) X(THREE("prmt.b32")) \
    X(THREE("shf.l.wrap.b32")) X(THREE("shf.r.wrap.b32")) \
    X(WORD("shf.l.clamp.b32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(p))) X(WORD("shf.r.clamp.b32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(p))) \
    X(WORD("shl.b32 %0, %1, %2;", "r"(a), "r"(p))) X(WORD("shr.s32 %0, %1, %2;", "r"(a), "r"(p))) X(WORD("shr.u32 %0, %1, 4;", "r"(a))) \
    X(WORD("bfe.u32 %0, %1, %2, %3;", "r"(a), "r"(p), "r"(q))) X(WORD("bfe.s32 %0, %1, %2, %3;", "r"(a), "r"(p), "r"(q))) \
    X(WIDE("bfe.u64 %0, %1, %2, %3;", "l"(w), "r"(p), "r"(q))) X(WIDE("shr.s64 %0, %1, %2;", "l"(w), "r"(2 * p))) \
    X(WORD("bfi.b32 %0, %1, %2, %3, %4;", "r"(a), "r"(b), "r"(p), "r"(q))) X(WORD("lop3.b32 %0, %1, %2, %3, 0xe8;", "r"(a), "r"(b), "r"(c))) \
    X(WORD("lop3.b32 %0, %1, %2, %3, %4;", "r"(a), "r"(b), "r"(c), "n"(0x1b))) X(WORD("not.b32 %0, %1;", "r"(a))) \
    X(WORD("bfind.u32 %0, %1;", "r"(a))) X(WORD("bfind.s32 %0, %1;", "r"(a))) X(WORD("popc.b32 %0, %1;", "r"(a))) \
    X(WORD("clz.b32 %0, %1;", "r"(a))) X(WORD("brev.b32 %0, %1;", "r"(a))) X(WIDE("mov.b64 %0, {%1, %2};", "r"(a), "r"(b))) \
    X(WORD("mov.b32 %0, %1;", "f"(x))) X(WORD("ld.global.nc.u32 %0, [%1+4];", "l"(in + t))) X(WORD("ld.volatile.global.s8 %0, [%1];", "l"(in + t))) \
    X(REAL("fma.rn.f32 %0, %1, %1, %1;", "f"(x))) X(REAL("add.f32 %0, %1, %1;", "f"(x))) X(REAL("sub.f32 %0, %1, %2;", "f"(x), "f"(3.0f))) \
    X(REAL("mul.f32 %0, %1, %1;", "f"(x))) X(REAL("min.f32 %0, %1, %2;", "f"(x), "f"(1.0f))) X(REAL("max.f32 %0, %1, %2;", "f"(x), "f"(1.0f))) \
    X(ROUGH("abs.f32")) X(ROUGH("ex2.approx.ftz.f32")) X(ROUGH("lg2.approx.f32")) X(ROUGH("rcp.approx.f32")) X(ROUGH("sqrt.approx.f32")) \
    X(ROUGH("rsqrt.approx.f32")) X(ROUGH("sin.approx.f32")) X(ROUGH("cos.approx.f32")) X(ROUGH("tanh.approx.f32"))

__global__ void instructions(const unsigned *in, unsigned long long *out) {
    unsigned t = threadIdx.y * 16 + threadIdx.x, a = in[t], b = in[(t * 7 + 3) % n], c = in[(t * 11 + 5) % n], p = t * 5 % 41, q = t * 3 % 37;
    unsigned long long w = (unsigned long long)a << 32 | b;
    float x = 0.375f + t % 8 * 0.25f;
    out += t;
#define RUN(code) code
    CASES(RUN)
}

__global__ void memory(const uint4 *in, unsigned *out) {
    unsigned lane, low, high;
    uint4 v;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    asm volatile("prefetch.global.L2 [%0];" ::"l"(in));
    asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(in + lane));
    asm volatile("mov.b64 {%0,%1}, %2;" : "=r"(low), "=r"(high) : "d"((double)v.w));
    asm volatile("st.global.cs.v2.u32 [%0], {%1, %2};" ::"l"(out + 2 * lane), "r"(v.x ^ v.y ^ low), "r"(v.z + high) : "memory");
    asm volatile("membar.gl;");
    asm volatile("" ::: "memory");
    asm volatile("bar.sync 0;");
    out[32 + lane] = out[31 - lane];
}

int main() {
    std::vector<unsigned> values{0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x80, 0xff00ff00};
    while (values.size() <= n) values.push_back(rnd(1 << 24) * 2654435761u);
    unsigned *in = upload(values), *words = device_zeros<unsigned>(48);
    unsigned long long *out = device_zeros<unsigned long long>(n * 64);
    instructions<<<1, dim3(16, 4)>>>(in, out);
#define SHOW(code) report(#code, out, n), out += n;
    CASES(SHOW)
    memory<<<1, 16>>>((const uint4 *)in, words);
    list("memory", words, 48);
    return finish();
}
