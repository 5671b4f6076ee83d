#pragma once

__host__ __device__ inline int clamped(int value) { return value > 500 ? 500 : value; }
