// A kernel that follows a bad pointer fails, and the process lives. CUDA then fails every call, so each runs in a child.
#include <sys/wait.h>
#include <unistd.h>

#include "../core/support.h"

struct Node {
    Node *next;
    int payload[200];
};

__global__ void store(int *p, long long at) { p[at + blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void reduce(const int *p, int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = p[threadIdx.x];
    __syncthreads();
    atomicAdd(out, tile[63 - threadIdx.x]);
}
__global__ void walk(const Node *node, int *out) {
    while (node->payload[0] == 0) node = node->next;
    *out = node->payload[1];
}
__global__ void copy(Node *to, const Node *from) { to[threadIdx.x] = from[threadIdx.x]; }

void in_child(const char *name, void (*launch)(int *)) {
    fflush(stdout);
    if (fork() == 0) {
        int *good = device_zeros<int>(1024), value;
        launch(good);
        const int waited = cudaDeviceSynchronize();
        const int later = cudaMemcpy(&value, good, sizeof value, cudaMemcpyDeviceToHost);
        printf("%s: %d, then %d", name, waited, later);
        exit(0);
    }
    int status = 0;
    wait(&status);
    printf(", status %d\n", status);
}

int main() {
    in_child("valid", [](int *good) { store<<<4, 64>>>(good, 0); });
    in_child("null", [](int *) { store<<<500, 64>>>(nullptr, 0); });
    in_child("wild", [](int *) { store<<<1, 64>>>((int *)0x123456789abc0, 0); });
    in_child("far outside", [](int *good) { store<<<1, 64>>>(good, 33LL << 28); });
    in_child("with a barrier", [](int *good) { reduce<<<8, 64>>>(nullptr, good); });
    in_child("loaded", [](int *good) { walk<<<1, 1>>>((Node *)good, good); });
    in_child("large copy", [](int *good) { copy<<<1, 2>>>((Node *)good, nullptr); });
}
