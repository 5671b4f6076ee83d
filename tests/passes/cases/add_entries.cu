// form: portable
// after: __kernel void put_entry(__global int* out, uchar on, long out_offset)
__global__ void put(int* out, bool on) { *out = on; }
