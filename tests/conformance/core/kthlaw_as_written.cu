// The k-th law as it is found in the wild: promotions to double, device pointers in globals, calls inside a macro.
#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <cufft.h>

#define CUDA_SAFE_CALL(call)                                                                      \
    do {                                                                                          \
        cudaError err = call;                                                                     \
        if (cudaSuccess != err) {                                                                 \
            fprintf(stderr, "%s:%i: %s.\n", __FILE__, __LINE__, cudaGetErrorString(err));         \
            exit(EXIT_FAILURE);                                                                   \
        }                                                                                         \
    } while (0)

#define WIDTH 40
#define HEIGHT 30
#define BLOCK_SIZE 256

cufftComplex *d_signal = NULL;
static cufftComplex *d_filter, *h_signal;
int dataN = WIDTH * HEIGHT;

__global__ void kthLaw(cufftComplex *d_afft, int dataN)
{
    int afftIdx = blockIdx.x * blockDim.x + threadIdx.x;
    if (afftIdx < dataN) {
        cufftComplex c = d_afft[afftIdx];
        float magnitude = pow(sqrtf(pow(c.x, 2) + pow(c.y, 2)), 0.1);
        float angle = atan2(c.y, c.x);
        d_afft[afftIdx].x = magnitude * cos(angle);
        d_afft[afftIdx].y = magnitude * sinf(angle);
    }
}

static __global__ void pointwiseMul(cufftComplex *a, const cufftComplex *b, int size)
{
    const int numThreads = __mul24(blockDim.x, gridDim.x);
    for (int i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x; i < size; i += numThreads) {
        cufftReal re = a[i].x * b[i].x + a[i].y * b[i].y;
        a[i].y = (a[i].y * b[i].x - a[i].x * b[i].y) / 2.;
        a[i].x = re * .5;
    }
}

void fill(cufftComplex **device, int seed)
{
    for (int i = 0; i < dataN; i++) {
        h_signal[i].x = i % 50 ? ldexp((i * seed) % 201 - 100, i % 30 - 10) : 0;
        h_signal[i].y = i % 75 ? ldexp((i * i + seed) % 201 - 100, i % 30 - 10) : 0;
    }
    CUDA_SAFE_CALL(cudaMalloc((void **)device, sizeof(cufftComplex) * dataN));
    CUDA_SAFE_CALL(cudaMemcpy(*device, h_signal, sizeof(cufftComplex) * dataN, cudaMemcpyHostToDevice));
}

int main(void)
{
    h_signal = (cufftComplex *)malloc(sizeof(cufftComplex) * dataN);
    fill(&d_filter, 13);
    fill(&d_signal, 7);
    cufftComplex *result = new cufftComplex[dataN];
    kthLaw << <(dataN + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE >> >(d_signal, dataN);
    kthLaw<<<ceil(dataN / (float)BLOCK_SIZE), BLOCK_SIZE>>>(d_filter, dataN);
    CUDA_SAFE_CALL(cudaMemcpy(result, d_signal, sizeof(cufftComplex) * dataN, cudaMemcpyDeviceToHost));
    int close = 0, zeros = 0;
    for (int i = 0; i < dataN; i++) {
        double size = hypot((double)h_signal[i].x, (double)h_signal[i].y), gain = size ? pow(size, -0.9) : 0;
        close += hypot(result[i].x - gain * h_signal[i].x, result[i].y - gain * h_signal[i].y) <= 3e-6 * gain * size;
        zeros += result[i].x == 0 && result[i].y == 0;
    }
    printf("%d of %d close, %d zeros\n", close, dataN, zeros);
    pointwiseMul<<<2, BLOCK_SIZE>>>(d_signal, d_filter, dataN);
    CUDA_SAFE_CALL(cudaDeviceSynchronize());
    CUDA_SAFE_CALL(cudaMemcpy(result, d_signal, sizeof(cufftComplex) * dataN, cudaMemcpyDeviceToHost));
    for (int i = 18; i < dataN; i += 211) printf("bin %d: %.2f %.2f\n", i, result[i].x, result[i].y);
    CUDA_SAFE_CALL(cudaFree(d_signal));
    CUDA_SAFE_CALL(cudaFree(d_filter));
    delete[] result;
    free(h_signal);
    return 0;
}
