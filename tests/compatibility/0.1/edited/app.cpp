// Uses every way in which a port meets the runtime. Each result is compared with the same sum made on the host.
#include <cu2cl/port.hpp>
#include <cu2cl/lambdas.hpp>
#include <cu2cl/fft.h>

#include <cmath>
#include <cstdio>

constexpr int N = 64;

int taps[3] = {1, 2, 3};
int launches;
CU2CL_MANAGED int largest;

struct View {
    int* data;
    int weights[80];
};

void weigh(View view, int n) { /* in app.cl */ }

template <class T>
void total(const T* values, T* sum) { /* in app.cl */ }

void follow(int** rows) { /* in app.cl */ }

template <class F>
void each(F f) { /* in app.cl */ cu2cl::identify<cu2cl::Instance<43017, F>, &each<F>>(); }

static void expect(const char* name, bool is_right) { printf("%s %s\n", name, is_right ? "right" : "WRONG"); }

int main() {
    int *memory, **rows, sum = 0, wanted = 0, host[N];
    cu2clMalloc(&memory, (N + 1) * sizeof(int));
    cu2clMalloc(&rows, 2 * sizeof(int*));
    cu2clStream_t stream;
    cu2clStreamCreate(&stream);

    View view{memory + 1, {}};
    const int other_taps[3] = {5, 6, 7};
    cu2clMemcpyToSymbol(taps, other_taps + 1, sizeof(int), sizeof(int));
    for (int i = 0; i < N; i++) {
        view.weights[i] = i + 10;
        host[i] = (i + 10) * (i % 3 == 1 ? 6 : i % 3 + 1);
        wanted += host[i] * (N - 1 - i);
    }
    cu2cl::launch(weigh, 2, 48, 0, stream)(view, N);
    cu2cl::launch<void(const int*, int*)>(CU2CL_OVERLOADS(total), 1, N, N * sizeof(int), stream)(view.data, memory);
    cu2clMemcpy(&sum, memory, sizeof sum, cu2clMemcpyDeviceToHost);
    expect("total", sum == wanted);

    int* const starts[2] = {view.data, view.data + 30};
    cu2clMemcpy(rows, starts, sizeof starts, cu2clMemcpyHostToDevice);
    cu2cl::launch(follow, 1, 1)(rows);
    cu2clDeviceSynchronize();
    expect("largest", largest == host[31]);

    cu2clfftComplex *signal, first;
    cu2clMalloc(&signal, 8 * sizeof *signal);
    cu2cl::launch<void(cu2cl::Argument<0>)>(CU2CL_OVERLOADS(each), 1, 8)(cu2cl::lambda<cu2cl::Lambda<77020>>([signal] (int i) { /* in OpenCL */ std::abort(); }));
    cu2clfftHandle plan;
    cu2clfftPlan1d(&plan, 8, CU2CLFFT_C2C, 1);
    cu2clfftExecC2C(plan, signal, signal, CU2CLFFT_FORWARD);
    cu2clMemcpy(&first, signal, sizeof first, cu2clMemcpyDeviceToHost);
    expect("transform", std::abs(first.x - 28) + std::abs(first.y - 8) < 1e-4f);
    expect("edited host", EDITED_BUILD);
    return cu2clGetLastError();
}

CU2CL_MODULE(app,
             cu2cl::kernel("weigh", weigh),
             cu2cl::kernel<void(const int*, int*)>("total_int", total<int>),
             cu2cl::kernel("follow", follow),
             cu2cl::instance<cu2cl::Instance<43017, cu2cl::Lambda<77020>>>("each_lambda"),
             cu2cl::variable("taps", taps),
             cu2cl::variable("launches", launches),
             cu2cl::variable("largest", largest));
