// form: shared
// writes: "polls": true
__global__ void wait(volatile int* flag) {
    while (*flag == 0) {}
}
