// The headers that promise to be C.
#include <cu2cl/complex.h>
#include <cu2cl/fft.h>
#include <cu2cl/host_math.h>

_Static_assert(sizeof(float3) == 12 && _Alignof(short4) == 8 && sizeof(dim3) == 12, "CUDA's layout");

float2 half_turn_in_c(cu2clfftComplex z) { return cuCmulf(z, make_cuComplex(cosf(CUDART_PI_F), 0)); }
