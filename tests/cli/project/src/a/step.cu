#include "steps.h"

static __global__ void step(int* value) { *value *= AMOUNT; }

void times(int* value, cudaStream_t stream) { step<<<1, 1, 0, stream>>>(value); }
