#pragma once
#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif
int* upload(int value);
void times(int* value, cudaStream_t stream);
void plus(int* value);
float plus_half(float start);
#ifdef __cplusplus
}
#endif
