#pragma once

struct Box {
    int width, height;
    __device__ Box(int side);
    __device__ int area() const;
};

__device__ int weighted(const Box& box, int* scratch);
__device__ int offset();
extern __device__ int calls;
void set_weights();
