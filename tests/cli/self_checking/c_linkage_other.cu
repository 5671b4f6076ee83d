extern "C" __device__ int total(const int* __restrict__ values, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum;
}

extern "C" __device__ int* last(int* values, int count) { return values + count - 1; }
