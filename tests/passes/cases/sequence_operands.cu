// form: shared
// before: out[i++] = next(&i)
// after: value = next(&i)
__device__ int next(int* i) { return ++*i; }
__global__ void fill(int* out, int i) { out[i++] = next(&i); }
