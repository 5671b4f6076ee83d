// options: --only apply
template <class F> __global__ void apply(F f) { f(); }  // error: cannot run beside CUDA
__global__ void stays_in_cuda(int **p) { *p = new int; }

__global__ void launches(int **p) { stays_in_cuda<<<1, 1>>>(p); cudaGetLastError(); }

int main() { apply<<<1, 1>>>([] __device__() {}); }
