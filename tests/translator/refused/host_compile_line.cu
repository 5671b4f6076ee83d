// The lines that a port removes do not shift the one that is reported.
__device__ int unused(int v) {
    return v;
}
__device__ auto halved(int v) { return v / 2; }
template <int (*F)(int)> __global__ void apply(int* out) { *out = F(*out); }

int main() {
    apply<halved><<<1, 1>>>(nullptr);  // error: would not compile in the port
}
