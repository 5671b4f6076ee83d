// form: ti-c66x
// before: __kernel void tally(
// stays: void plain(
// writes: kernel tally needs 64-bit atomics
__global__ void tally(unsigned long long* total) { atomicAdd(total, 1ull); }
__global__ void plain(int* total) { atomicAdd(total, 1); }
