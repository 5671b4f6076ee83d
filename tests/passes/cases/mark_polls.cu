// form: cpu
// after: cu2cl_poll_grid();
__global__ void wait(int* flag, int* seen) {
    do {
        seen[threadIdx.x] = atomicOr(flag, 0);
    } while (seen[threadIdx.x] == 0);
}
