// CLBlast picks its kernels by sizes, offsets and strides, so products of many shapes are compared with the definition.
#include <cu2cl/blas.h>
#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace {

int pick(std::initializer_list<int> choices) {
    static std::mt19937 generator(5);  // NOLINT(bugprone-random-generator-seed): a failure must be repeatable.
    return choices.begin()[generator() % choices.size()];
}

/// A batch of matrices of small integers, whose products are exact.
struct Operand {
    Operand(int rows, int columns, int count, bool may_turn)
        : is_turned(may_turn && pick({0, 1}) != 0),
          offset(pick({0, 0, 3, 16})),
          ld((is_turned ? columns : rows) + pick({0, 0, 1})),
          stride(ld * (is_turned ? rows : columns) + pick({0, 0, 5})),
          host(offset + static_cast<std::size_t>(stride) * count) {
        for (float& value : host) value = static_cast<float>(pick({-2, -1, 1, 3}));
        cu2clMalloc(reinterpret_cast<void**>(&device), bytes());
        cu2clMemcpy(device, host.data(), bytes(), cu2clMemcpyHostToDevice);
    }
    ~Operand() { cu2clFree(device); }
    Operand(const Operand&) = delete;
    Operand& operator=(const Operand&) = delete;

    std::size_t bytes() const { return host.size() * sizeof(float); }
    cu2clblasOperation_t op() const { return is_turned ? CU2CLBLAS_OP_T : CU2CLBLAS_OP_N; }
    float& at(int matrix, int i, int j) {
        return host[offset + matrix * stride + (is_turned ? j + i * ld : i + j * ld)];
    }

    bool is_turned;
    int offset, ld, stride;
    std::vector<float> host;
    float* device = nullptr;
};

void multiply_on_host(Operand& c, Operand& a, Operand& b, int m, int n, int k, int count, float alpha, float beta) {
    for (int item = 0; item < count * m * n; ++item) {
        const int matrix = item / (m * n);
        const int i = item % m;
        const int j = item / m % n;
        float sum = 0;
        for (int step = 0; step < k; ++step) sum += a.at(matrix, i, step) * b.at(matrix, step, j);
        c.at(matrix, i, j) = alpha * sum + beta * c.at(matrix, i, j);
    }
}

TEST(Gemm, MatchesItsDefinitionForManyShapes) {
    cu2clblasHandle_t handle = nullptr;
    ASSERT_EQ(cu2clblasCreate(&handle), CU2CLBLAS_STATUS_SUCCESS);
    const auto size = [] { return pick({1, 2, 7, 32, 33, 45, 64, 64}); };
    for (int round = 0; round < 200; ++round) {
        const int m = size();
        const int n = size();
        const int k = size();
        const int count = pick({1, 3});
        const float alpha = 2;
        const auto beta = static_cast<float>(pick({0, -1}));
        Operand a(m, k, count, true);
        Operand b(k, n, count, true);
        Operand c(m, n, count, false);
        SCOPED_TRACE(testing::Message() << count << " of " << m << " x " << n << " x " << k << " in round " << round);
        ASSERT_EQ(cu2clblasSgemmStridedBatched(handle, a.op(), b.op(), m, n, k, &alpha, a.device + a.offset, a.ld,
                                               a.stride, b.device + b.offset, b.ld, b.stride, &beta,
                                               c.device + c.offset, c.ld, c.stride, count),
                  CU2CLBLAS_STATUS_SUCCESS);
        multiply_on_host(c, a, b, m, n, k, count, alpha, beta);
        std::vector<float> computed(c.host.size());
        cu2clMemcpy(computed.data(), c.device, c.bytes(), cu2clMemcpyDeviceToHost);
        ASSERT_EQ(computed, c.host);
    }
    cu2clblasDestroy(handle);
}

}  // namespace
