// form: shared
// before: int first(int* p)
// after: int first_global(__global int* p)
// after: int first_local(__local int* p)
__device__ int first(int* p) { return *p; }
__global__ void both(int* out) {
    __shared__ int tile[1];
    tile[0] = first(out);
    *out = first(tile);
}
