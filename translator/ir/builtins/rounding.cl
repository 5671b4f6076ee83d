//@ cu2cl_unfused_add_$T T=float,double
$T cu2cl_unfused_add_$T($T a, $T b) {
    // Some compilers fuse across calls whatever FP_CONTRACT says; none can through a volatile.
    volatile $T x = a, y = b;
    return x + y;
}

//@ cu2cl_unfused_mul_$T T=float,double
$T cu2cl_unfused_mul_$T($T a, $T b) {
    volatile $T product = a * b;
    return product;
}

//@ cu2cl_square_$T T=float,double
// pow(x, 2). Clearing the sign bit keeps the product from being fused with a sum, which would skip its rounding.
// NVIDIA's compiler would see through fabs.
$T cu2cl_square_$T($T x) { return as_$T(as_$U(x * x) << 1 >> 1); }

//@ cu2cl_rounded_product
// Keeps a product from being fused with the sum that it stands in.
float cu2cl_rounded_product(float a, float b) { return a * b; }

//@ CU2CL_TO_ZERO
#define CU2CL_TO_ZERO 0

//@ CU2CL_UP
#define CU2CL_UP 1

//@ CU2CL_DOWN
#define CU2CL_DOWN (-1)

//@ cu2cl_round_$T T=float,double
// Turns a result rounded to nearest into one rounded in a direction. Only the sign of exact - nearest matters.
$T cu2cl_round_$T($T nearest, $T error, int direction) {
    if (direction == CU2CL_TO_ZERO) direction = signbit(nearest) ? CU2CL_UP : CU2CL_DOWN;
    return direction * error > 0 ? nextafter(nearest, direction * ($T)INFINITY) : nearest;
}

//@ cu2cl_sum_error_$T T=float,double
// a + b minus its rounded value, exactly.
$T cu2cl_sum_error_$T($T a, $T b) {
    volatile $T sum = a + b;
    return fabs(a) >= fabs(b) ? b - (sum - a) : a - (sum - b);
}

//@ cu2cl_add_$T T=float,double
$T cu2cl_add_$T($T a, $T b, int direction) {
    volatile $T x = a, y = b;
    if (x + y == 0 && direction == CU2CL_DOWN) return signbit(x) || signbit(y) || x != 0 ? -0.0$F : 0.0$F;
    return cu2cl_round_$T(x + y, cu2cl_sum_error_$T(x, y), direction);
}

//@ cu2cl_mul_$T T=float,double
// The error is taken near 1, where it cannot underflow.
$T cu2cl_mul_$T($T a, $T b, int direction) {
    int ea, eb;
    $T ma = frexp(a, &ea), mb = frexp(b, &eb), product = cu2cl_unfused_mul_$T(a, b);
    return cu2cl_round_$T(product, fma(ma, mb, -ldexp(product, -ea - eb)), direction);
}

//@ cu2cl_div_$T T=float,double
$T cu2cl_div_$T($T a, $T b, int direction) {
    int ea, eb;
    $T ma = frexp(a, &ea), mb = frexp(b, &eb), quotient = a / b;
    return cu2cl_round_$T(quotient, fma(-ldexp(quotient, eb - ea), mb, ma) * mb, direction);
}

//@ cu2cl_sqrt_$T T=float,double
$T cu2cl_sqrt_$T($T a, int direction) {
    int exponent;
    $T root = sqrt(a), scaled_root = frexp(root, &exponent);
    return cu2cl_round_$T(root, fma(-scaled_root, scaled_root, ldexp(a, -2 * exponent)), direction);
}

//@ cu2cl_fma_$T T=float,double
// The error of a fused multiply-add is a sum of exact terms (Boldo and Muller), here scaled to lie near 1.
$T cu2cl_fma_$T($T a, $T b, $T c, int direction) {
    $T result = fma(a, b, c);
    if (!isfinite(a) || !isfinite(b) || !isfinite(c)) return result;
    if (a == 0 || b == 0) return cu2cl_add_$T(a * b, c, direction);
    if (c == 0) return cu2cl_mul_$T(a, b, direction);
    if (isinf(result)) return cu2cl_round_$T(result, -result, direction);
    int ea, eb, ec, negligible = -14 * (int)sizeof(a);
    $T ma = frexp(a, &ea), mb = frexp(b, &eb), mc = frexp(c, &ec);
    int top = max(ea + eb, ec);
    ma = ldexp(ma, max(ea + eb - top, negligible));
    mc = ldexp(mc, max(ec - top, negligible));
    volatile $T high = ma * mb, low = fma(ma, mb, -high), partial = mc + low, total = high + partial;
    $T error = (total - ldexp(result, -top) + cu2cl_sum_error_$T(high, partial)) + cu2cl_sum_error_$T(mc, low);
    if (result == 0 && error == 0 && direction == CU2CL_DOWN) return -0.0$F;
    return cu2cl_round_$T(result, error, direction);
}

//@ cu2cl_fmin_$T T=float,double
// CUDA puts -0 below +0, and OpenCL's fmin may give either.
$T cu2cl_fmin_$T($T a, $T b) { return a == b ? as_$T(as_$U(a) | as_$U(b)) : fmin(a, b); }

//@ cu2cl_fmax_$T T=float,double
// CUDA puts +0 above -0, and OpenCL's fmax may give either.
$T cu2cl_fmax_$T($T a, $T b) { return a == b ? as_$T(as_$U(a) & as_$U(b)) : fmax(a, b); }
