// form: shared
// writes: "access": "read"
// writes: "access": "write"
// writes: "access": "none"
__global__ void copy(int* in, int* out, int* unused) { *out = *in; }
