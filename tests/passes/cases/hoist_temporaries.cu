// form: shared
// before: (value = n + 1, &value)
// after: int value = n + 1;
__device__ int twice(const int& value) { return 2 * value; }
__global__ void fill(int* out, int n) { *out = twice(n + 1); }
