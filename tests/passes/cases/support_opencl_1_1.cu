// form: ti-c66x
// writes: #define popcount(bits)
__global__ void count(int* out, unsigned bits) { *out = __popc(bits); }
