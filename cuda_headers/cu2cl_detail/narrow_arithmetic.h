// Arithmetic, comparisons and maths of one 16-bit format; a part of narrow_format.h. Each macro defines a function of
// numbers and its twin for pairs, from an expression in the floats x, y and z.

#define CU2CL_UNARY(one, two, expression)        \
    CU2CL_HD inline CU2CL_ONE one(CU2CL_ONE a) { \
        const float x = CU2CL_WIDEN(a);          \
        return CU2CL_ROUND(expression);          \
    }                                            \
    CU2CL_HD inline CU2CL_TWO two(CU2CL_TWO a) { return {one(a.x), one(a.y)}; }
#define CU2CL_BINARY(one, two, expression)                    \
    CU2CL_HD inline CU2CL_ONE one(CU2CL_ONE a, CU2CL_ONE b) { \
        const float x = CU2CL_WIDEN(a), y = CU2CL_WIDEN(b);   \
        return CU2CL_ROUND(expression);                       \
    }                                                         \
    CU2CL_HD inline CU2CL_TWO two(CU2CL_TWO a, CU2CL_TWO b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define CU2CL_TERNARY(one, two, expression)                                     \
    CU2CL_HD inline CU2CL_ONE one(CU2CL_ONE a, CU2CL_ONE b, CU2CL_ONE c) {      \
        const float x = CU2CL_WIDEN(a), y = CU2CL_WIDEN(b), z = CU2CL_WIDEN(c); \
        return CU2CL_ROUND(expression);                                         \
    }                                                                           \
    CU2CL_HD inline CU2CL_TWO two(CU2CL_TWO a, CU2CL_TWO b, CU2CL_TWO c) {      \
        return {one(a.x, b.x, c.x), one(a.y, b.y, c.y)};                        \
    }
#define CU2CL_SATURATED(value) cu2cl::narrow::smaller(cu2cl::narrow::larger(value, 0), 1)
#define CU2CL_ARITHMETIC(word, symbol)                        \
    CU2CL_BINARY(__h##word, __h##word##2, x symbol y)         \
    CU2CL_BINARY(__h##word##_rn, __h##word##2_rn, x symbol y) \
    CU2CL_BINARY(__h##word##_sat, __h##word##2_sat, CU2CL_SATURATED(x symbol y))
#define CU2CL_MATH(word, expression) CU2CL_UNARY(h##word, h2##word, expression)

CU2CL_ARITHMETIC(add, +)
CU2CL_ARITHMETIC(sub, -)
CU2CL_ARITHMETIC(mul, *)
CU2CL_BINARY(__hdiv, __h2div, x / y)
CU2CL_BINARY(__hmin, __hmin2, cu2cl::narrow::smaller(x, y))
CU2CL_BINARY(__hmax, __hmax2, cu2cl::narrow::larger(x, y))
CU2CL_BINARY(__hmin_nan, __hmin2_nan, x != x || y != y ? NAN : cu2cl::narrow::smaller(x, y))
CU2CL_BINARY(__hmax_nan, __hmax2_nan, x != x || y != y ? NAN : cu2cl::narrow::larger(x, y))
CU2CL_TERNARY(__hfma, __hfma2, cu2cl::narrow::odd_fma(x, y, z))
CU2CL_TERNARY(__hfma_sat, __hfma2_sat, CU2CL_SATURATED(cu2cl::narrow::odd_fma(x, y, z)))
CU2CL_UNARY(__hneg, __hneg2, -x)
CU2CL_UNARY(__habs, __habs2, fabsf(x))
CU2CL_MATH(ceil, ceilf(x))
CU2CL_MATH(floor, floorf(x))
CU2CL_MATH(trunc, truncf(x))
CU2CL_MATH(rint, rintf(x))
CU2CL_MATH(rcp, 1 / x)
CU2CL_MATH(sqrt, sqrtf(x))
CU2CL_MATH(rsqrt, 1 / sqrtf(x))
CU2CL_MATH(sin, sinf(x))
CU2CL_MATH(cos, cosf(x))
CU2CL_MATH(tanh, tanhf(x))
CU2CL_MATH(tanh_approx, tanhf(x))
CU2CL_MATH(exp, expf(x))
CU2CL_MATH(exp2, exp2f(x))
CU2CL_MATH(exp10, exp10f(x))
CU2CL_MATH(log, logf(x))
CU2CL_MATH(log2, log2f(x))
CU2CL_MATH(log10, log10f(x))

#undef CU2CL_MATH
#undef CU2CL_ARITHMETIC
#undef CU2CL_SATURATED
#undef CU2CL_TERNARY
#undef CU2CL_BINARY
#undef CU2CL_UNARY

CU2CL_HD inline CU2CL_ONE __hfma_relu(CU2CL_ONE a, CU2CL_ONE b, CU2CL_ONE c) {
    return __hmax_nan(__hfma(a, b, c), CU2CL_WITH_BITS(0));
}
CU2CL_HD inline CU2CL_TWO __hfma2_relu(CU2CL_TWO a, CU2CL_TWO b, CU2CL_TWO c) {
    return {__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y)};
}
CU2CL_HD inline CU2CL_TWO __hcmadd(CU2CL_TWO a, CU2CL_TWO b, CU2CL_TWO c) {
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

CU2CL_HD inline bool __hisnan(CU2CL_ONE a) { return (a.bits & 0x7FFF) > CU2CL_INFINITY; }
CU2CL_HD inline int __hisinf(CU2CL_ONE a) { return (a.bits & 0x7FFF) != CU2CL_INFINITY ? 0 : a.bits >> 15 ? -1 : 1; }
CU2CL_HD inline CU2CL_TWO __hisnan2(CU2CL_TWO a) { return {CU2CL_ROUND(__hisnan(a.x)), CU2CL_ROUND(__hisnan(a.y))}; }

#define CU2CL_COMPARISON(word, expression)                                                    \
    CU2CL_HD inline bool __h##word(CU2CL_ONE a, CU2CL_ONE b) {                                \
        const float x = CU2CL_WIDEN(a), y = CU2CL_WIDEN(b);                                   \
        return expression;                                                                    \
    }                                                                                         \
    CU2CL_HD inline bool __hb##word##2(CU2CL_TWO a, CU2CL_TWO b) {                            \
        return __h##word(a.x, b.x) && __h##word(a.y, b.y);                                    \
    }                                                                                         \
    CU2CL_HD inline CU2CL_TWO __h##word##2(CU2CL_TWO a, CU2CL_TWO b) {                        \
        return {CU2CL_ROUND(__h##word(a.x, b.x)), CU2CL_ROUND(__h##word(a.y, b.y))};          \
    }                                                                                         \
    CU2CL_HD inline unsigned __h##word##2_mask(CU2CL_TWO a, CU2CL_TWO b) {                    \
        return (__h##word(a.x, b.x) ? 0xFFFFu : 0) | (__h##word(a.y, b.y) ? 0xFFFF0000u : 0); \
    }
CU2CL_COMPARISON(eq, x == y)
CU2CL_COMPARISON(ne, (x < y) || (x > y))
CU2CL_COMPARISON(lt, x < y)
CU2CL_COMPARISON(le, x <= y)
CU2CL_COMPARISON(gt, x > y)
CU2CL_COMPARISON(ge, x >= y)
CU2CL_COMPARISON(equ, !(x < y) && !(x > y))
CU2CL_COMPARISON(neu, x != y)
CU2CL_COMPARISON(ltu, !(x >= y))
CU2CL_COMPARISON(leu, !(x > y))
CU2CL_COMPARISON(gtu, !(x <= y))
CU2CL_COMPARISON(geu, !(x < y))
#undef CU2CL_COMPARISON

#define CU2CL_OPERATOR(T, symbol, function)                                \
    CU2CL_HD inline T operator symbol(T a, T b) { return function(a, b); } \
    CU2CL_HD inline T& operator symbol## = (T & a, T b) { return a = function(a, b); }
#define CU2CL_STEP(T, symbol, function, one)                                  \
    CU2CL_HD inline T& operator symbol(T& a) { return a = function(a, one); } \
    CU2CL_HD inline T operator symbol(T& a, int) {                            \
        const T before = a;                                                   \
        a = function(a, one);                                                 \
        return before;                                                        \
    }
#define CU2CL_OPERATORS(T, all, two, divide, one)                             \
    CU2CL_OPERATOR(T, +, __hadd##two)                                         \
    CU2CL_OPERATOR(T, -, __hsub##two)                                         \
    CU2CL_OPERATOR(T, *, __hmul##two)                                         \
    CU2CL_OPERATOR(T, /, divide)                                              \
    CU2CL_STEP(T, ++, __hadd##two, one)                                       \
    CU2CL_STEP(T, --, __hsub##two, one)                                       \
    CU2CL_HD inline T operator+(T a) { return a; }                            \
    CU2CL_HD inline T operator-(T a) { return __hneg##two(a); }               \
    CU2CL_HD inline bool operator==(T a, T b) { return all##eq##two(a, b); }  \
    CU2CL_HD inline bool operator!=(T a, T b) { return all##neu##two(a, b); } \
    CU2CL_HD inline bool operator<(T a, T b) { return all##lt##two(a, b); }   \
    CU2CL_HD inline bool operator<=(T a, T b) { return all##le##two(a, b); }  \
    CU2CL_HD inline bool operator>(T a, T b) { return all##gt##two(a, b); }   \
    CU2CL_HD inline bool operator>=(T a, T b) { return all##ge##two(a, b); }
#ifdef CU2CL_WITH_OPERATORS
CU2CL_OPERATORS(CU2CL_ONE, __h, , __hdiv, CU2CL_ROUND(1))
#endif
#ifdef CU2CL_WITH_PAIR_OPERATORS
CU2CL_OPERATORS(CU2CL_TWO, __hb, 2, __h2div, CU2CL_NAME(__float2, 2_rn)(1))
#endif
#undef CU2CL_OPERATORS
#undef CU2CL_STEP
#undef CU2CL_OPERATOR
