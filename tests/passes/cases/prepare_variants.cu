// form: nvidia
// after: #if CU2CL_BUILDS(1)
// after: CU2CL_RESTRICT CU2CL_ALIGNED out
__global__ void put(int* out) { *out = 1; }
