__device__ int others[4] = {10, 20, 30, 40};
__device__ int neighbours[4] = {-1, -1, -1, -1};

__device__ int count_others() {
    int count = 0;
    for (const int value : others) count += value != 0;
    return count;
}

__constant__ int table[2] = {100, 200};

struct Opaque {
    int value;
};
__device__ Opaque opaque = {77};

__device__ int sum_neighbours() { return neighbours[0] + neighbours[1] + neighbours[2] + neighbours[3]; }
__device__ int value_of(const Opaque* object) { return object->value; }
