struct Shape { __device__ virtual int sides() { return 1; } };
__device__ int depth(int n) { return n ? depth(n / 2) * n + 1 : 0; }

__global__ void recursive(int* x) { *x = depth(*x); }

__global__ void virtual_call(Shape* shape, int* x) { *x = shape->sides(); }
__global__ void allocating(int** x) { *x = new int; }
__global__ void wide(__int128* x) { *x = x[1] * x[2]; }
__global__ void parent(int* x) { recursive<<<1, 1>>>(x); }
