// form: portable
// before: int local)
// after: int local_)
__global__ void put(int* out, int local) { *out = local; }
