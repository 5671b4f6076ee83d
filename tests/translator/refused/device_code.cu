#include <cooperative_groups.h>

struct Shape { __device__ virtual int sides() { return 0; } };
struct Ring { Ring *self; __device__ Ring() : self(this) {} __device__ Ring(const Ring &) : self(this) {} };
__device__ int twice(int x) { return 2 * x; }
__device__ int depth(int n) { return n ? depth(n - 1) + 1 : 0; }  // error: 'depth' is recursive
__device__ Ring ring() { return Ring(); }  // error: may keep the object's address

__global__ void recursion(int *p) { *p = depth(*p); }
__global__ void moved_object(int *p) { *p = ring().self != nullptr; }
__global__ void allocation(int **p) { *p = (int *)malloc(4); }  // error: cannot allocate memory
__global__ void object_allocation(int **p) { *p = new int; }  // error: cannot allocate memory
__global__ void parent(int *p) { recursion<<<1, 1>>>(p); }  // error: cannot launch another
__global__ void timing(long long *p) { *p = clock64(); }  // error: has no clock
__global__ void function_pointer(int (*f)(int), int *p) { *p = f(twice(*p)); }  // error: cannot be shared with the host
__global__ void virtual_call(Shape *s, int *p) { *p = s->sides(); }  // error: has virtual functions
__global__ void wide(__int128 *p) { *p += 1; }  // error: has no type like '__int128'
__global__ void case_range(int *p) { switch (*p) { case 1 ... 5: *p = 0; } }  // error: a range of cases
__global__ void tensor(float *p) { asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0};" : "=f"(*p)); }  // error: no tensor cores
