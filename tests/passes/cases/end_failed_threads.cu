// form: shared
// after: if (failed) return;
#include <cassert>
__device__ int checked(int i) {
    assert(i < 4);
    return i;
}
__global__ void mark(int* data) { data[checked(threadIdx.x)] = 1; }
