// Pointers in initialisers: one past the end of a variable, and into one of initial_pointers_other.cu.
#include "check.h"

#ifdef __CUDA_ARCH__
constexpr int side = 2;
#else
constexpr int side = 1;
#endif

// On the host, each one's end is another's start.
__device__ int first[4] = {1, 2, 3, 4};
__device__ int second[4] = {5, 6, 7, 8};
__device__ int* ends[] = {first + 4, &second[4]};

extern __device__ int others[4];
__device__ int count_others();

struct Entry {
    int* place;
    int side;
    const char* name;
};
__device__ Entry entry = {others + 1, side, "entry"};
__device__ int* others_end = others + 4;

// These have no size here.
extern __device__ int neighbours[];
extern __constant__ int table[];
struct Opaque;
extern __device__ Opaque opaque;
__device__ Entry unsized = {neighbours + 4, side, "unsized"};
__device__ const int* in_table = table + 1;
__device__ Opaque* handle = &opaque;
__device__ int sum_neighbours();
__device__ int value_of(const Opaque* object);

__managed__ int seen[12];

__global__ void look() {
    seen[0] = ends[0][-1];
    seen[1] = ends[1][-1];
    seen[2] = *entry.place;
    seen[3] = entry.side;
    seen[4] = entry.name[4];
    seen[5] = others_end[-1];
    *entry.place = 0;
    seen[6] = count_others();
    seen[7] = unsized.side;
    unsized.place[-1] = 9;
    seen[8] = sum_neighbours();
    seen[9] = *in_table;
    seen[10] = value_of(handle);
    seen[11] = unsized.name[2];
}

int main() {
    look<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(seen[0] == 4 && seen[1] == 8);
    CHECK(seen[2] == 20 && seen[3] == 2 && seen[4] == 'y');
    CHECK(seen[5] == 40);
    CHECK(seen[6] == 3);
    CHECK(seen[7] == 2 && seen[8] == 6 && seen[9] == 200 && seen[10] == 77 && seen[11] == 's');
    return verdict();
}
