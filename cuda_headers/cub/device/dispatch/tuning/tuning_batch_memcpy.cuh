// Only CUB's own kernels are tuned.
