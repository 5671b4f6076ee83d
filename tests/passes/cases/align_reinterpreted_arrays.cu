// form: portable
// after: tile[64] __attribute__((aligned(16)))
__global__ void wide(float4* out) {
    __shared__ float tile[64];
    tile[threadIdx.x] = 1;
    *out = *(float4*)tile;
}
