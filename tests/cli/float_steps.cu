// ++ and -- on floating types, against what the host's compiler makes of the same function.
#include <cstdio>

constexpr int count = 16;

__host__ __device__ void halve(float& value) { value /= 2; }

__host__ __device__ void step(double* out, float x) {
    int i = 0;
    out[i++] = x++;  // Too large to change, so subtracting 1 again would not give the old value.
    x = 0.1f;
    x++;
    out[i++] = x--;
    out[i++] = ++x;
    halve(--x);
    out[i++] = x;
    float4 lanes = make_float4(1e-9f, 1.5f, 2.5f, 3.5f);
    out[i++] = lanes.x++;
    out[i++] = lanes.y-- + lanes.z++;
    out[i++] = lanes.x + lanes.y * lanes.z;
    float cells[2] = {0.25f, 8};
    int k = 0;
    out[i++] = cells[k++]++;
    ++cells[k--];
    out[i++] = cells[0] + cells[1] + k;
    for (out[i] = 0; x++ < 3;) out[i]++;
    out[++i] = x;
    float* either = x > 0 ? cells : &x;
    out[++i] = x < 0 && (*either)++ ? 0 : (*either)--;
    out[++i] = cells[0];
    volatile float seen = 4;
    out[++i] = seen--;
    out[++i] = seen;
    out[++i] = 0.5;
    out[0] += out[i]--;
}

__global__ void stepOnDevice(double* out, float x) { step(out, x); }

int main() {
    double wanted[count], seen[count], *out;
    step(wanted, 0x1p24f);
    cudaMalloc(&out, sizeof seen);
    stepOnDevice<<<1, 1>>>(out, 0x1p24f);
    if (cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    int differing = 0;
    for (int i = 0; i < count; i++) differing += seen[i] != wanted[i];
    printf("%d of %d differ from the host's\n", differing, count);
}
