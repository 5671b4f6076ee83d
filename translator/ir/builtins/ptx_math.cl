//@ CU2CL_FTZ
#define CU2CL_FTZ ""

//@ cu2cl_ptx_$M M=sin,cos,ex2,lg2
float cu2cl_ptx_$M(float x) {
    asm("$M.approx" CU2CL_FTZ ".f32 %0, %0;" : "+f"(x));
    return x;
}

//@ cu2cl_ptx_divide
float cu2cl_ptx_divide(float x, float y) {
    asm("div.approx" CU2CL_FTZ ".f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
}

//@ cu2cl_ptx_tan
float cu2cl_ptx_tan(float x) { return cu2cl_ptx_divide(cu2cl_ptx_sin(x), cu2cl_ptx_cos(x)); }

//@ cu2cl_ptx_sincos_$S S=private,global,local
float cu2cl_ptx_sincos_$S(float x, __$S float* cosine) {
    *cosine = cu2cl_ptx_cos(x);
    return cu2cl_ptx_sin(x);
}

//@ cu2cl_ptx_$M_$R_float M=sqrt,rcp R=rn,rz,rp,rm
float cu2cl_ptx_$M_$R_float(float x) {
    asm("$M.$R" CU2CL_FTZ ".f32 %0, %0;" : "+f"(x));
    return x;
}

//@ cu2cl_ptx_$M_$R_float M=add,sub,mul,div R=rn,rz,rp,rm
float cu2cl_ptx_$M_$R_float(float x, float y) {
    asm("$M.$R" CU2CL_FTZ ".f32 %0, %0, %1;" : "+f"(x) : "f"(y));
    return x;
}

//@ cu2cl_ptx_$M_$R_float M=fma R=rn,rz,rp,rm
float cu2cl_ptx_$M_$R_float(float x, float y, float z) {
    asm("$M.$R" CU2CL_FTZ ".f32 %0, %0, %1, %2;" : "+f"(x) : "f"(y), "f"(z));
    return x;
}

//@ cu2cl_ptx_square_$T T=float,double
$T cu2cl_ptx_square_$T($T x) { return cu2cl_ptx_mul_rn_$T(x, x); }

//@ cu2cl_ptx_$M_$R_double M=sqrt,rcp R=rn,rz,rp,rm +doubles
double cu2cl_ptx_$M_$R_double(double x) {
    asm("$M.$R.f64 %0, %0;" : "+d"(x));
    return x;
}

//@ cu2cl_ptx_$M_$R_double M=add,sub,mul,div R=rn,rz,rp,rm +doubles
double cu2cl_ptx_$M_$R_double(double x, double y) {
    asm("$M.$R.f64 %0, %0, %1;" : "+d"(x) : "d"(y));
    return x;
}

//@ cu2cl_ptx_$M_$R_double M=fma R=rn,rz,rp,rm +doubles
double cu2cl_ptx_$M_$R_double(double x, double y, double z) {
    asm("$M.$R.f64 %0, %0, %1, %2;" : "+d"(x) : "d"(y), "d"(z));
    return x;
}

//@ cu2cl_ptx_dp4a_int
int cu2cl_ptx_dp4a_int(int a, int b, int sum) {
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

//@ cu2cl_ptx_dp4a_uint
uint cu2cl_ptx_dp4a_uint(uint a, uint b, uint sum) {
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

//@ cu2cl_ptx_permute
uint cu2cl_ptx_permute(uint x, uint y, uint selector) {
    asm("prmt.b32 %0, %0, %1, %2;" : "+r"(x) : "r"(y), "r"(selector));
    return x;
}

//@ cu2cl_ptx_reverse_bits
uint cu2cl_ptx_reverse_bits(uint x) {
    asm("brev.b32 %0, %0;" : "+r"(x));
    return x;
}

//@ cu2cl_ptx_load_half
float cu2cl_ptx_load_half(ushort bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

//@ cu2cl_ptx_store_half
ushort cu2cl_ptx_store_half(float value) {
    ushort bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

//@ cu2cl_ptx_half_$M_ushort M=add,sub,mul
ushort cu2cl_ptx_half_$M_ushort(ushort a, ushort b) {
    asm("$M.rn.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
}

//@ cu2cl_ptx_half_fma_ushort
ushort cu2cl_ptx_half_fma_ushort(ushort a, ushort b, ushort c) {
    asm("fma.rn.f16 %0, %0, %1, %2;" : "+h"(a) : "h"(b), "h"(c));
    return a;
}

//@ cu2cl_ptx_half_$M_uint M=add,sub,mul
uint cu2cl_ptx_half_$M_uint(uint a, uint b) {
    asm("$M.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

//@ cu2cl_ptx_half_fma_uint
uint cu2cl_ptx_half_fma_uint(uint a, uint b, uint c) {
    asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}

//@ cu2cl_ptx_pair
uint cu2cl_ptx_pair(ushort low, ushort high) {
    uint pair;
    asm("mov.b32 %0, {%1, %2};" : "=r"(pair) : "h"(low), "h"(high));
    return pair;
}

//@ cu2cl_ptx_unpair
ushort2 cu2cl_ptx_unpair(uint pair) {
    ushort low, high;
    asm("mov.b32 {%0, %1}, %2;" : "=h"(low), "=h"(high) : "r"(pair));
    return (ushort2)(low, high);
}
