// form: shared
// before: 1u << n
// after: cu2cl_shift_left_uint(1u, n)
// stays: 2u << lane
// stays: 3u << i
__global__ void masks(unsigned* out, int n) {
    const int lane = threadIdx.x % 32;
    out[0] = (1u << n) - 1;
    out[1] = 2u << lane;
    for (int i = 31; i >= 0; i--) out[2] += 3u << i;
}
