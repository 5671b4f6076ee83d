// A failed assert or a trap ends its thread at once, from any depth, and leaves no other thread waiting for it.
// The error is for good, so each case has a process of its own.
#include <cooperative_groups.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>

#include "../core/support.h"

struct Table {
    int* cells;
    int size;
    __device__ void check(int i) const { assert(i < size); }
    __device__ int& operator[](int i) const { return check(i), cells[i]; }
};

__global__ void guarded_store(Table table, int far) { table[threadIdx.x == 37 ? far : 0] = 1; }

__device__ int give_up() {
    __trap();
    return 0;
}

__global__ void trap_ends_a_loop(Table table, int) {
    for (int i = 0; i >= 0; i = i > 100 ? give_up() : i + 1) table.cells[threadIdx.x] = i;
}

__global__ void before_a_barrier_and_a_shuffle(Table table, int far) {
    const int v = table[threadIdx.x == 5 ? far : threadIdx.x];
    __syncthreads();
    table[threadIdx.x] = __shfl_xor_sync(~0u, v, 1);
}

__global__ void with_the_lock_held(Table table, int far) {
    while (atomicCAS(table.cells, 0, 1) != 0) {}
    table[far] = 1;
    atomicExch(table.cells, 0);
}

__global__ void before_the_grids_barrier(Table table, int far) {
    if (blockIdx.x == 1) table[far] = 1;
    cooperative_groups::this_grid().sync();
}

void run(const char* name, void (*kernel)(Table, int)) {
    fflush(stdout);
    if (fork() == 0) {
        Table table{device_zeros<int>(64), 64};
        int far = 2000000000;
        void* arguments[] = {&table, &far};
        cudaLaunchCooperativeKernel(kernel, 2, 64, arguments);
        printf("%s: %s\n", name, cudaGetErrorName(cudaDeviceSynchronize()));
        fflush(stdout);
        _exit(0);
    }
    int status;
    wait(&status);
    if (status != 0) printf("%s: the process ended with %d\n", name, status);
}

int main() {
    run("guarded_store", guarded_store);
    run("trap_ends_a_loop", trap_ends_a_loop);
    run("before_a_barrier_and_a_shuffle", before_a_barrier_and_a_shuffle);
    run("with_the_lock_held", with_the_lock_held);
    run("before_the_grids_barrier", before_the_grids_barrier);
}
