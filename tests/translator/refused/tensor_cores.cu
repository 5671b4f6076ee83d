#include <mma.h>

__global__ void product(float *p) {
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sum;  // error: no tensor cores
    nvcuda::wmma::fill_fragment(sum, 0.0f);
}
