// Two blocks each store to a flag, pass a fence, and load the other's. In no round can both miss the other's store.
#include "../core/support.h"

constexpr int rounds = 20000, stride = 16;

template <int Kind> __device__ void store_and_fence(volatile int* flag) {
    if (Kind == 5) return __nv_atomic_store_n((int*)flag, 1, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
    *flag = 1;
    if (Kind == 0) __threadfence();
    if (Kind == 1) __threadfence_system();
    if (Kind == 2) asm volatile("membar.gl;" ::: "memory");
    if (Kind == 3) asm volatile("fence.sc.gpu;" ::: "memory");
    if (Kind == 4) __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM);
}

template <int Kind> __global__ void store_then_load(volatile int* flags, int* seen, int* gate) {
    const int own = blockIdx.x;
    int patience = 20000;
    for (int i = 0; i < rounds; i++) {
        // This only lines the blocks up, and gives up where they run one after the other.
        atomicAdd(gate, 1);
        int spins = 0;
        while (spins < patience && *(volatile int*)gate < 2 * (i + 1)) spins++;
        patience = spins == patience ? max(patience / 2, 20) : 20000;
        store_and_fence<Kind>(flags + (2 * i + own) * stride);
        int* other = (int*)flags + (2 * i + 1 - own) * stride;
        seen[2 * i + own] = Kind == 5 ? __nv_atomic_load_n(other, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE)
                                      : *(volatile int*)other;
    }
}

// These order nothing between blocks that this program could see, or less than a store before a load.
__global__ void weaker(int* out) {
    out[0] = 1;
    asm volatile("" ::: "memory");
    asm volatile("fence.sc.cta;");
    asm volatile("fence.sc.sys;");
    asm volatile("fence.acq_rel.cta;");
    asm volatile("fence.acq_rel.gpu;");
    asm volatile("fence.acq_rel.sys;");
    asm volatile("fence.cta;");
    asm volatile("fence.gpu;");
    asm volatile("fence.sys;");
    out[1] = out[0] + 1;
}

template <int Kind> void count_misses(const char* name) {
    int* seen = device_zeros<int>(2 * rounds);
    store_then_load<Kind><<<2, 1>>>(device_zeros<int>(2 * rounds * stride), seen, device_zeros<int>(1));
    const std::vector<int> loads = download(seen, 2 * rounds);
    int both_missed = 0;
    for (int i = 0; i < rounds; i++) both_missed += !loads[2 * i] && !loads[2 * i + 1];
    printf("%s: %d\n", name, both_missed);
}

int main() {
    count_misses<0>("__threadfence");
    count_misses<1>("__threadfence_system");
    count_misses<2>("membar.gl");
    count_misses<3>("fence.sc.gpu");
    count_misses<4>("__nv_atomic_thread_fence");
    count_misses<5>("sequentially consistent atomics");
    int* out = device_zeros<int>(2);
    weaker<<<1, 1>>>(out);
    list("weaker fences", out, 2);
    return finish();
}
