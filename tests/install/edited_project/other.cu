__global__ void negate(int* value) { *value = -*value; }

void launch_negate(int* value) { negate<<<1, 1>>>(value); }
