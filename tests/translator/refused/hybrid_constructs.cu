// options: --only allocates,launches,pointer,object
struct Shape { __device__ virtual int sides() { return 0; } };
__global__ void allocates(int **p) { *p = new int; }  // error: cannot share the heap
__global__ void launches(int **p) { allocates<<<1, 1>>>(p); }  // error: cannot launch kernels
__global__ void pointer(int (*f)(int), int *p) { *p = f(*p); }  // error: cannot share a pointer to a function
__global__ void object(Shape *s, int *p) { *p = s->sides(); }  // error: an object with virtual functions
