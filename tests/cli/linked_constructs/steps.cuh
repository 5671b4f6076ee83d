struct Step {
    __device__ virtual ~Step() {}
    __device__ virtual int of(int x) const = 0;
};

__device__ int twice(int (*f)(int), int x);
__device__ int odd_steps(int n);
__device__ int even_steps(int n);
__global__ void make_step(Step** step);
__global__ void add_thousand(int* x);
