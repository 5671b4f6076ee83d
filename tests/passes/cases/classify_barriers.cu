// form: portable
// writes: "general_barriers"
__global__ void maybe(int* data, int n) {
    if (n > 0) __syncthreads();
    *data = n;
}
