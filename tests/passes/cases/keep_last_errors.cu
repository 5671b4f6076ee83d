// form: shared
// before: cu2cl_last_error()
// after: uint last_error = 0u;
// after: peek(&last_error)
__device__ int peek() { return cudaPeekAtLastError(); }
__global__ void ask(int* x) { *x = peek(); }
