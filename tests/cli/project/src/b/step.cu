#include "shared.cuh"
#include "steps.h"

static __global__ void step(int* value) { *value += AMOUNT; }

void plus(int* value) {
    step<<<1, 1>>>(value);
    launch_add(value, 100);
}
