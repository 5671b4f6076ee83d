// form: shared
// before: get_group_id(0)
// after: int i = get_global_id(0);
// after: as_int(x)
__global__ void bits(int* out, float x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = *(int*)&x;
}
