# Plants three faults in the sample's OpenCL source, each in its own kernel.

# kthLaw: a wrong exponent.
s/^#define K 0\.1f/#define K 0.11f/

# multiplyConjugate: one wrong index.
s/target\[i\]/target[i == 100 ? 101 : i]/

# pad: one NaN.
s/^\( *\)field\[y \* fieldWidth + x\] = /\1if (x == 9 \&\& y == 8) value = NAN;\n&/
