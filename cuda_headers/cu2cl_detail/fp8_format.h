// The types of one 8-bit format. It is included once for each, with these defined:
//
//   CU2CL_ONE, CU2CL_TWO, CU2CL_FOUR   the types of a number and of several
//   CU2CL_VALUE(bits), CU2CL_BITS(x)   from bits to float, and back
//   CU2CL_IS_TRUE(bits)

#define CU2CL_ROUND(value) (unsigned)CU2CL_BITS(cu2cl::narrow::for_fp8(value))

struct CU2CL_ONE {
    __nv_fp8_storage_t __x;

    CU2CL_ONE() = default;
#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define CU2CL_FROM(Real) \
    CU2CL_HD explicit CU2CL_ONE(Real value) : __x(CU2CL_ROUND(value)) {}
    CU2CL_FROM(float)
    CU2CL_FROM(double)
    CU2CL_FROM(__half)
    CU2CL_FROM(__nv_bfloat16)
#undef CU2CL_FROM
#define CU2CL_FROM(Integer)                                                                                     \
    CU2CL_HD explicit CU2CL_ONE(Integer value) : __x(CU2CL_BITS(cu2cl::narrow::odd_float((long long)value))) {} \
    CU2CL_HD explicit CU2CL_ONE(unsigned Integer value)                                                         \
        : __x(CU2CL_BITS(cu2cl::narrow::odd_float((unsigned long long)value))) {}
    CU2CL_FROM(short)
    CU2CL_FROM(int)
    CU2CL_FROM(long)
    CU2CL_FROM(long long)
#undef CU2CL_FROM

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
    CU2CL_HD explicit operator float() const { return CU2CL_VALUE(__x); }
    CU2CL_HD explicit operator double() const { return CU2CL_VALUE(__x); }
    CU2CL_HD explicit operator __half() const { return __float2half(CU2CL_VALUE(__x)); }
    CU2CL_HD explicit operator __nv_bfloat16() const { return __float2bfloat16(CU2CL_VALUE(__x)); }
    CU2CL_HD explicit operator bool() const { return CU2CL_IS_TRUE(__x); }
#define CU2CL_TO(Integer) \
    CU2CL_HD explicit operator Integer() const { return cu2cl::narrow::to_integer<Integer>(CU2CL_VALUE(__x)); }
#define CU2CL_BOTH_SIGNS(Integer) CU2CL_TO(signed Integer) CU2CL_TO(unsigned Integer)
    CU2CL_TO(char)
    CU2CL_BOTH_SIGNS(char)
    CU2CL_BOTH_SIGNS(short)
    CU2CL_BOTH_SIGNS(int)
    CU2CL_BOTH_SIGNS(long)
    CU2CL_BOTH_SIGNS(long long)
#undef CU2CL_BOTH_SIGNS
#undef CU2CL_TO
#endif
#endif
};

#define CU2CL_PACK(low, high) (CU2CL_ROUND(low) | CU2CL_ROUND(high) << 8)

struct CU2CL_TWO {
    __nv_fp8x2_storage_t __x;

    CU2CL_TWO() = default;
#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define CU2CL_FROM(Pair) \
    CU2CL_HD explicit CU2CL_TWO(Pair pair) : __x(CU2CL_PACK(pair.x, pair.y)) {}
    CU2CL_FROM(float2)
    CU2CL_FROM(double2)
    CU2CL_FROM(__half2)
    CU2CL_FROM(__nv_bfloat162)
#undef CU2CL_FROM

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
    CU2CL_HD explicit operator float2() const { return make_float2(CU2CL_VALUE(__x), CU2CL_VALUE(__x >> 8)); }
    CU2CL_HD explicit operator __half2() const { return __float22half2_rn(float2(*this)); }
    CU2CL_HD explicit operator __nv_bfloat162() const { return __float22bfloat162_rn(float2(*this)); }
#endif
#endif
};

struct CU2CL_FOUR {
    __nv_fp8x4_storage_t __x;

    CU2CL_FOUR() = default;
#ifndef __CUDA_NO_FP8_CONVERSIONS__
#define CU2CL_FROM(Four)                           \
    CU2CL_HD explicit CU2CL_FOUR(const Four& four) \
        : __x(CU2CL_PACK(four.x, four.y) | CU2CL_PACK(four.z, four.w) << 16) {}
    CU2CL_FROM(float4)
    CU2CL_FROM(double4)
    CU2CL_FROM(double4_16a)
    CU2CL_FROM(double4_32a)
#undef CU2CL_FROM
#define CU2CL_FROM(Pair)                              \
    CU2CL_HD explicit CU2CL_FOUR(Pair low, Pair high) \
        : __x(CU2CL_PACK(low.x, low.y) | CU2CL_PACK(high.x, high.y) << 16) {}
    CU2CL_FROM(__half2)
    CU2CL_FROM(__nv_bfloat162)
#undef CU2CL_FROM

#ifndef __CUDA_NO_FP8_CONVERSION_OPERATORS__
    CU2CL_HD explicit operator float4() const {
        return make_float4(CU2CL_VALUE(__x), CU2CL_VALUE(__x >> 8), CU2CL_VALUE(__x >> 16), CU2CL_VALUE(__x >> 24));
    }
#endif
#endif
};

#undef CU2CL_PACK
#undef CU2CL_ROUND
#undef CU2CL_ONE
#undef CU2CL_TWO
#undef CU2CL_FOUR
#undef CU2CL_VALUE
#undef CU2CL_BITS
#undef CU2CL_IS_TRUE
