// kthLaw alone, on about a 640x480 frame, so that a port by hand can take the place of its .cl file.
#include "kth_law.cuh"

int main() { std::printf("kth-law %.2f\n", runKthLaw(784)); }
