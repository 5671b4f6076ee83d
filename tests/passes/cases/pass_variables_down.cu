// form: portable
// before: int scaled(int x)
// after: int scaled(int x, __constant int* gain)
__constant__ int gain;
__device__ int scaled(int x) { return gain * x; }
__global__ void scale(int* data) { *data = scaled(*data); }
