// Each level has eight times the shuffles of the one below.
template <int level>
__device__ int mix(int v) {
    if constexpr (level == 0) {
        return v % 2 ? __shfl_xor_sync(~0u, v, 1) : __shfl_xor_sync(~0u, v + 2, 1);
    } else {
        const auto twice = [](int w) { return mix<level - 1>(mix<level - 1>(w)); };
        return twice(twice(twice(twice(v))));
    }
}
__global__ void mixer(int *p) {  // error: too many calls to be scheduled
    p[threadIdx.x] = mix<5>(p[threadIdx.x]);
}
