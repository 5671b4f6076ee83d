__global__ void jump(int *p) {
    if (threadIdx.x == 3) goto done;  // error: this goto passes a barrier
    __syncthreads();
    p[threadIdx.x] = 1;
done:;
}
