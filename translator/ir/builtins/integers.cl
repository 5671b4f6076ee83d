//@ cu2cl_first_set_$T T=uint,ulong
// Counts from 1; 0 if no bit is set.
int cu2cl_first_set_$T($T x) { return 8 * sizeof(x) - clz(x & -x); }

//@ cu2cl_nth_set +loop
// The position of the offset-th set bit, counting up from base, or down for a negative offset.
uint cu2cl_nth_set(uint mask, uint base, int offset) {
    if (offset == 0) return base < 32 && (mask >> base & 1) ? base : UINT_MAX;
    uint left = abs(offset);
    for (uint bit = base; bit < 32; bit += offset > 0 ? 1 : -1) {
        if ((mask >> bit & 1) && --left == 0) return bit;
    }
    return UINT_MAX;
}

//@ cu2cl_reverse_bits_uint
uint cu2cl_reverse_bits_uint(uint x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return as_uint(as_uchar4(x).wzyx);
}

//@ cu2cl_reverse_bits_ulong
ulong cu2cl_reverse_bits_ulong(ulong x) {
    return upsample(cu2cl_reverse_bits_uint(x), cu2cl_reverse_bits_uint(x >> 32));
}

//@ cu2cl_byte_perm +loop
// Each of the four low digits of selector picks one of the eight bytes of y:x.
uint cu2cl_byte_perm(uint x, uint y, uint selector) {
    ulong bytes = upsample(y, x);
    uint result = 0;
    for (int i = 0; i < 4; i++) result |= (uint)(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

//@ cu2cl_mul24_$T T=int,uint
$T cu2cl_mul24_$T(uint a, uint b) { return (uint)(($T)(a << 8) >> 8) * (uint)(($T)(b << 8) >> 8); }

//@ cu2cl_dot_add
int cu2cl_dot_add(int4 a, int4 b, uint sum) {
    uint4 products = as_uint4(a) * as_uint4(b);
    return sum + products.x + products.y + products.z + products.w;
}

//@ cu2cl_sum_ushort2
uint cu2cl_sum_ushort2(ushort2 v) { return v.x + v.y; }

//@ cu2cl_sum_uchar4
uint cu2cl_sum_uchar4(uchar4 v) { return v.x + v.y + v.z + v.w; }

//@ cu2cl_average_$T T=short2,char4
// Halves round away from zero.
$T cu2cl_average_$T($T a, $T b) { return select(rhadd(a, b), hadd(a, b), hadd(a, b) < ($T)0); }

//@ cu2cl_$T_to_$R T=float,double R=int,uint,long,ulong
// Saturates; a NaN gives the value with only the top bit set.
$R cu2cl_$T_to_$R($T x) { return isnan(x) ? rotate(($R)1, ($R)-1) : convert_$R_sat(x); }

//@ cu2cl_pick_$M_$T_$S M=min,max T=int,uint S=private,global,local
$T cu2cl_pick_$M_$T_$S($T a, $T b, __$S bool* is_first) {
    *is_first = $M(a, b) == a;
    return $M(a, b);
}

//@ cu2cl_pick_$M_$V_$S_$R M=min,max V=short2,ushort2 S=private,global,local R=private,global,local
uint cu2cl_pick_$M_$V_$S_$R(uint a, uint b, __$S bool* is_first_high, __$R bool* is_first_low) {
    $V picked = $M(as_$V(a), as_$V(b));
    *is_first_high = picked.y == as_$V(a).y;
    *is_first_low = picked.x == as_$V(a).x;
    return as_uint(picked);
}
