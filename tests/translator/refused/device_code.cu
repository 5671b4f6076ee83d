#include <cooperative_groups.h>

struct Ring { Ring *self; __device__ Ring() : self(this) {} __device__ Ring(const Ring &) : self(this) {} };
__device__ Ring ring() { return Ring(); }  // error: may keep the object's address

__global__ void moved_object(int *p) { *p = ring().self != nullptr; }
__global__ void case_range(int *p) { switch (*p) { case 1 ... 5: *p = 0; } }  // error: a range of cases
