// options: --only apply
template <class F> __global__ void apply(F f) { f(); }  // error: cannot run beside CUDA
__global__ void stays_in_cuda(int **p) { *p = new int; }

int main() { apply<<<1, 1>>>([] __device__() {}); }
