// A running kernel and the host wait for each other through pinned and managed memory.
#include <atomic>

#include "../core/support.h"

struct Mailbox {
    int request[40];
    int asked;
    int answered;
    int answer[40];
};

__global__ void serve(volatile Mailbox* box, int rounds, int* served) {
    for (int round = 1; round <= rounds; round++) {
        if (threadIdx.x == 0) {
            while (box->asked != round) {}
            __threadfence_system();
        }
        __syncthreads();
        box->answer[threadIdx.x] = box->request[39 - threadIdx.x] * round;
        __threadfence_system();
        __syncthreads();
        if (threadIdx.x == 0) box->answered = round, ++*served;
    }
}

// It gives up after far longer than the host takes.
__global__ void wait_a_while(volatile int* words) {
    words[1] = 1;
    __threadfence_system();
    int seen = 0;
    for (int round = 0; round < 2000000000 && seen == 0; round++) seen = words[0];
    words[2] = seen;
}

void converse(const char* name, volatile Mailbox* box, Mailbox* on_device) {
    constexpr int rounds = 5;
    box->asked = box->answered = 0;
    int* served = device_zeros<int>(1);
    cudaEvent_t end;
    cudaEventCreate(&end);
    serve<<<1, 40>>>(on_device, rounds, served);
    cudaEventRecord(end);
    const cudaError_t meanwhile = cudaStreamQuery(0);
    long long sum = 0;
    for (int round = 1; round <= rounds; round++) {
        for (int i = 0; i < 40; i++) box->request[i] = sum % 100 + i;
        std::atomic_thread_fence(std::memory_order_seq_cst);
        box->asked = round;
        while (box->answered != round) {}
        std::atomic_thread_fence(std::memory_order_seq_cst);
        for (int i = 0; i < 40; i++) sum += (i + 1) * box->answer[i];
    }
    cudaEventSynchronize(end);
    printf("%s: %s meanwhile, sum %lld, %d served\n", name, cudaGetErrorName(meanwhile), sum, download(served, 1)[0]);
}

int main() {
    Mailbox *box, *on_device;
    cudaHostAlloc(&box, sizeof *box, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&on_device, box, 0);
    converse("mapped", box, on_device);
    cudaFreeHost(box);

    cudaMallocHost(&box, 20000 * sizeof *box);
    converse("pinned", box + 19999, box + 19999);
    cudaFreeHost(box);

    cudaMallocManaged(&box, sizeof *box);
    converse("managed", box, box);
    cudaFree(box);

    int* words;
    cudaMallocHost(&words, 3 * sizeof(int));
    words[0] = words[1] = 0;
    wait_a_while<<<1, 1>>>(words);
    while (((volatile int*)words)[1] == 0) {}
    ((volatile int*)words)[0] = 42;
    cudaDeviceSynchronize();
    printf("a bounded wait saw %d\n", words[2]);
    return finish();
}
