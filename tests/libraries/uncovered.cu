// Each line that ends in a comment uses something that is not covered, and must be refused by that name.
#include <cublas_v2.h>
#include <curand.h>

void calls(cublasHandle_t handle, curandGenerator_t generator, cudaGraph_t graph, float **list, int *info) {
    cublasSgetrfBatched(handle, 4, list, 4, info, info, 1);  // cublasSgetrfBatched
    curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32);  // CURAND_RNG_QUASI_SOBOL32
    curandGeneratePoisson(generator, (unsigned *)info, 1, 2.0);  // curandGeneratePoisson
    cudaGraphDebugDotPrint(graph, "graph.dot", 0);  // cudaGraphDebugDotPrint
    cudaIpcCloseMemHandle(nullptr);  // cudaIpcCloseMemHandle
}
