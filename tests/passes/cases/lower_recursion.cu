// form: shared
// before: n * factorial(n - 1)
// after: int n_frames[CU2CL_FRAMES(8)];
// after: goto cu2cl_call_factorial;
// after: goto repeat_divisor;
// stays: factorial(x[0])
__device__ int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
__device__ int divisor(int a, int b) { return b ? divisor(b, a % b) : a; }
__global__ void both(int* x) { x[0] = factorial(x[0]) + divisor(x[1], x[2]); }
