//@ cu2cl_conjugate_$T T=float2,double2
$T cu2cl_conjugate_$T($T z) { return ($T)(z.x, -z.y); }

//@ cu2cl_complex_mul_$T T=float2,double2
$T cu2cl_complex_mul_$T($T a, $T b) { return ($T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

//@ cu2cl_complex_fma_$T T=float2,double2
$T cu2cl_complex_fma_$T($T a, $T b, $T c) { return fma(($T)(-a.y, a.y), b.yx, fma(a.xx, b, c)); }

//@ cu2cl_complex_div_$T T=float2,double2
// Scaled first, so that the squares neither overflow nor vanish.
$T cu2cl_complex_div_$T($T a, $T b) {
    $T scale = 1 / (fabs(b.xx) + fabs(b.yy));
    a *= scale;
    b *= scale;
    return cu2cl_complex_mul_$T(a, cu2cl_conjugate_$T(b)) * (1 / (b.x * b.x + b.y * b.y));
}

//@ cu2cl_complex_abs_$T T=float,double
$T cu2cl_complex_abs_$T($T2 z) { return hypot(z.x, z.y); }
