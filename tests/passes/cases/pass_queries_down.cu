// form: cpu
// before: int rank(void)
// after: int rank(uint local_id_x)
__device__ int rank() { return threadIdx.x; }
__global__ void number(int* out) { out[rank()] = 1; }
