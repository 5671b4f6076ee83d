// form: hexagon
// after: cu2cl_hexagon_pow(x, 0.1f)
// stays: sinh(wide)
__global__ void shape(double* out, float x, double wide) { out[0] = powf(x, 0.1f) + sinh(wide); }
