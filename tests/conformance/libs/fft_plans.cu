// The life of a cuFFT plan: creation in two steps, work areas, and the status of each wrong use.
#include <cufft.h>
#include "../core/support.h"

static void show(const char *what, int value) { printf("%s: %d\n", what, value); }

int main() {
    setvbuf(stdout, NULL, _IOLBF, 0);
    cufftHandle plan, other;
    size_t size = 0, estimate = 0;
    int n[4] = {8, 8, 8, 8}, small[2] = {4, 4}, version = 0;
    float *data = device_random<float>(64, -9, 9);
    cufftComplex *z = (cufftComplex *)data;
    show("no points", cufftPlan1d(&other, 0, CUFFT_C2C, 1));
    show("negative size", cufftPlan1d(&other, -4, CUFFT_C2C, 1));
    show("no batch", cufftPlan1d(&other, 8, CUFFT_C2C, 0));
    show("negative batch", cufftPlan1d(&other, 8, CUFFT_C2C, -1));
    show("no such type", cufftPlan1d(&other, 8, (cufftType)3, 1));
    show("rank 0", cufftPlanMany(&other, 0, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
    show("rank 4", cufftPlanMany(&other, 4, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
    show("the outermost embedding is unused", cufftPlanMany(&other, 1, n, small, 1, 8, small, 1, 8, CUFFT_C2C, 2));
    show("narrow embedding", cufftPlanMany(&other, 2, n, small, 1, 64, n, 1, 64, CUFFT_C2C, 1));
    show("estimate of nothing", cufftEstimate1d(0, CUFFT_C2C, 1, &estimate));
    show("estimate", cufftEstimate2d(8, 8, CUFFT_C2C, &estimate));
    show("version", cufftGetVersion(&version));

    show("create", cufftCreate(&plan));
    show("run before planning", cufftExecC2C(plan, z, z, CUFFT_FORWARD));
    show("size before planning", cufftGetSize(plan, &size));
    show("stream", cufftSetStream(plan, 0));
    show("own work area", cufftSetAutoAllocation(plan, 0));
    show("size of a plan to be", cufftGetSize1d(plan, 8, CUFFT_C2C, 2, &estimate));
    show("make", cufftMakePlan1d(plan, 8, CUFFT_C2C, 2, &size));
    show("size", cufftGetSize(plan, &estimate));
    printf("same size %d\n", estimate == size);
    show("work area", cufftSetWorkArea(plan, device_zeros<char>(size + 1)));
    show("forward", cufftExecC2C(plan, z, z + 16, CUFFT_FORWARD));
    show("inverse", cufftExecC2C(plan, z + 16, z + 16, CUFFT_INVERSE));
    std::vector<float> h = download(data, 64);
    int close = 0;
    for (int i = 0; i < 32; i++) close += fabsf(h[32 + i] - 8 * h[i]) < 1e-3f;
    printf("there and back: %d close\n", close);
    show("destroy", cufftDestroy(plan));
    show("destroy again", cufftDestroy(plan));
    show("run when destroyed", cufftExecC2C(plan, z, z, CUFFT_FORWARD));
    show("no such plan", cufftSetStream(12345, 0));

    long long wide[1] = {8};
    show("create", cufftCreate(&plan));
    show("make with 64-bit sizes", cufftMakePlanMany64(plan, 1, wide, NULL, 1, 0, NULL, 1, 0, CUFFT_C2R, 1, &size));
    cufftComplex *spectrum = upload(std::vector<cufftComplex>{{1, 0}, {2, 1}, {0, -3}, {4, 0}, {-2, 0}});
    show("to real", cufftExecC2R(plan, spectrum, data));
    for (float v : download(data, 8)) printf(" %.2f", v);
    printf("\n");
    show("destroy", cufftDestroy(plan));
    return finish();
}
