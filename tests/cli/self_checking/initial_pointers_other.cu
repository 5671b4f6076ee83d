__device__ int others[4] = {10, 20, 30, 40};
__device__ int neighbours[4] = {-1, -1, -1, -1};

__device__ int count_others() {
    int count = 0;
    for (const int value : others) count += value != 0;
    return count;
}
