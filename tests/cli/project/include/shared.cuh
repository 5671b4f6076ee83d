#pragma once
#include <cuda_runtime.h>

template <class T>
__global__ void add(T* value, T amount) { *value += amount; }

// Each file that calls this needs another instance at the same launch.
template <class T>
void launch_add(T* value, T amount) { add<<<1, 1>>>(value, amount); }
