// libcu++: atomics of every width, barriers, pipelines, copies that complete on them, and a little of cuda::std.
#include <cstdio>
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/bit>
#include <cuda/std/span>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
constexpr auto block_scope = cuda::thread_scope_block;
constexpr auto device_scope = cuda::thread_scope_device;
constexpr int threads = 64, tiles = 5;

struct Totals {
    int sum, least, bits;
    unsigned tickets;
    long long largest;
    float halves;
    unsigned char bytes[4];
    short shorts[2];
    cuda::atomic<bool, device_scope> is_claimed;
    int winners;
};

__global__ void atomics(Totals* t) {
    const int i = blockIdx.x * threads + threadIdx.x;
    cuda::atomic_ref<int, device_scope>(t->sum).fetch_sub(i, cuda::memory_order_relaxed);
    cuda::atomic_ref<int, device_scope>(t->least).fetch_min(40 - i);
    cuda::atomic_ref<int>(t->bits) ^= i * i;
    cuda::atomic_ref<long long, device_scope>(t->largest).fetch_max((i - 9ll) << 33);
    cuda::atomic_ref<float, device_scope>(t->halves).fetch_add(0.5f);
    cuda::atomic_ref<unsigned char, device_scope>(t->bytes[i % 3]).fetch_add(7);
    cuda::atomic_ref<short, device_scope>(t->shorts[1]).fetch_sub(3);
    cuda::atomic_ref<unsigned, device_scope> tickets(t->tickets);
    for (unsigned seen = tickets.load(); !tickets.compare_exchange_weak(seen, seen + 3);) {
    }
    bool is_free = false;
    if (t->is_claimed.compare_exchange_strong(is_free, true)) atomicAdd(&t->winners, 1);
}

// Half of the threads leave after the first round.
__global__ void barriers(const int* in, int* out) {
    __shared__ cuda::barrier<block_scope> gate;
    __shared__ int tile[threads];
    const auto block = cg::this_thread_block();
    const int t = threadIdx.x;
    if (t == 0) init(&gate, threads);
    block.sync();
    cuda::memcpy_async(block, tile, in, sizeof tile, gate);
    auto token = gate.arrive();
    gate.wait(std::move(token));
    int value = tile[threads - 1 - t];
    out[t] = value;
    if (t % 2 == 1) return gate.arrive_and_drop();
    for (int round = 0; round < 3; ++round) {
        gate.arrive_and_wait();
        tile[t] = value + round;
        gate.arrive_and_wait();
        value += tile[(t + 6) % threads];
    }
    out[t] = value;
}

// The first warp fills two stages in turn, and the second adds them up.
__global__ void roles(const int* in, int* out) {
    __shared__ cuda::pipeline_shared_state<block_scope, 2> state;
    __shared__ int stages[2][32];
    const int t = threadIdx.x;
    const auto role = t < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
    auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, role);
    int total = 0;
    for (int tile = 0; tile < tiles; ++tile) {
        if (t < 32) {
            pipe.producer_acquire();
            cuda::memcpy_async(&stages[tile % 2][t], in + 32 * tile + t, cuda::aligned_size_t<4>(4), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            total = total * 3 + stages[tile % 2][63 - t];
            pipe.consumer_release();
        }
    }
    out[t] = total;
}

__global__ void own_copies(cuda::std::span<const int> in, int* out) {
    __shared__ alignas(8) int pairs[threads][2];
    __shared__ char odd[threads][3];
    const int t = threadIdx.x;
    auto pipe = cuda::make_pipeline();
    pipe.producer_acquire();
    cuda::memcpy_async(odd[t], reinterpret_cast<const char*>(&in[t]) + 1, 3, pipe);
    pipe.producer_commit();
    cuda::pipeline_consumer_wait_prior<0>(pipe);
    __pipeline_memcpy_async(pairs[t], &in[2 * t], 8, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    const unsigned value = pairs[t][0] + pairs[t][1] + odd[t][0];
    out[t] = cuda::std::popcount(value) + 100 * cuda::std::countl_zero(value) + cuda::std::bit_ceil(value % 999) * 10000;
}

static void show(const char* name, int* out) {
    int h[threads];
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    unsigned sum = 0;
    for (int v : h) sum = sum * 16777619u + v;
    printf("%s: %08x, from %d %d to %d\n", name, sum, h[0], h[1], h[threads - 1]);
}

int main() {
    Totals *totals, h;
    cudaMalloc(&totals, sizeof h);
    cudaMemset(totals, 0, sizeof h);
    atomics<<<3, threads>>>(totals);
    cudaMemcpy(&h, totals, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d %u %lld %g\n", h.sum, h.least, h.bits, h.tickets, h.largest, h.halves);
    printf("%d %d %d %d, %d %d, %d %d\n", h.bytes[0], h.bytes[1], h.bytes[2], h.bytes[3], h.shorts[0], h.shorts[1],
           int(h.is_claimed.load()), h.winners);

    int values[32 * tiles], *in, *out;
    for (int i = 0; i < 32 * tiles; ++i) values[i] = i * 2654435761u >> 12;
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, threads * sizeof(int));
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    barriers<<<1, threads>>>(in, out);
    show("barriers", out);
    roles<<<1, threads>>>(in, out);
    show("roles", out);
    own_copies<<<1, threads>>>({in, 32 * tiles}, out);
    show("own copies", out);
    return cudaGetLastError() != cudaSuccess;
}
