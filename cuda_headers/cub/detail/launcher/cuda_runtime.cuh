// Only CUB's own kernels are launched through this header.
