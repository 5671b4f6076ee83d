// Routines on matrices.
#include <algorithm>

#include "routines.hpp"

namespace cu2cl::blas {
namespace {

bool is_left(Side side) {
    require(side == CU2CLBLAS_SIDE_LEFT || side == CU2CLBLAS_SIDE_RIGHT);
    return side == CU2CLBLAS_SIDE_LEFT;
}

Matrix triangle_beside(const Call& call, const Matrix& b, Side side, Fill fill, In a, int lda) {
    const int order = is_left(side) ? b.rows : b.columns;
    return call.dense(a, order, order, lda).triangle(fill);
}

/// A factor of a symmetric or Hermitian product, which can be turned only in the way of that symmetry.
Matrix factor_of(const Call& call, Op op, int n, int k, In a, int lda) {
    const bool is_complex = call.type == CU2CL_C_32F || call.type == CU2CL_C_64F;
    require(!is_complex || op != (call.conjugates ? CU2CLBLAS_OP_T : CU2CLBLAS_OP_C));
    return Matrix::operand(call.type, a, op, n, k, lda);
}

/// The types of a product's scalars, and of its computation.
std::pair<Type, Type> types_for(cu2clblasComputeType_t compute, Type inputs, Type output) {
    switch (compute) {
    case CU2CLBLAS_COMPUTE_16F:
    case CU2CLBLAS_COMPUTE_16F_PEDANTIC:
        if (inputs == CU2CL_R_16F && output == inputs) return {inputs, CU2CL_R_32F};
        break;
    case CU2CLBLAS_COMPUTE_32I:
    case CU2CLBLAS_COMPUTE_32I_PEDANTIC:
        // A double holds every such sum exactly.
        if (inputs == CU2CL_R_8I && output == CU2CL_R_32I) return {output, CU2CL_R_64F};
        break;
    case CU2CLBLAS_COMPUTE_64F:
    case CU2CLBLAS_COMPUTE_64F_PEDANTIC:
        if ((inputs == CU2CL_R_64F || inputs == CU2CL_C_64F) && output == inputs) return {inputs, inputs};
        break;
    default: {
        if (inputs == CU2CL_C_32F && output == inputs) return {inputs, inputs};
        const bool is_float = inputs == CU2CL_R_32F || inputs == CU2CL_R_16F || inputs == CU2CL_R_16BF;
        if (output == CU2CL_R_32F ? is_float || inputs == CU2CL_R_8I : is_float && output == inputs)
            return {CU2CL_R_32F, CU2CL_R_32F};
    }
    }
    throw Refusal{CU2CLBLAS_STATUS_NOT_SUPPORTED};
}

void multiply_batch(Call call, Type computed, const Matrix& c, Pointer alpha, const Matrix& a, const Matrix& b,
                    Pointer beta, Batch batch) {
    require(batch.count >= 0);
    if (c.is_empty() || batch.count == 0) return;
    call.type = computed;
    call.submit([=, times = call.scalar(alpha), plus = call.scalar(beta)](Engine& on) {
        on.multiply_batch(c, times(on), a, b, plus(on), batch);
    });
}

/// The distance in elements between the matrices, if it is always the same and they are in one allocation.
std::optional<std::int64_t> common_stride(const std::vector<In>& matrices, Type type) {
    const auto distance = [&](std::size_t i) {
        return static_cast<const char*>(matrices[i]) - static_cast<const char*>(matrices[i - 1]);
    };
    const auto size = static_cast<std::int64_t>(size_of(type));
    if (matrices.size() == 1) return 0;
    for (std::size_t i = 1; i < matrices.size(); ++i) {
        if (distance(i) != distance(1) || distance(i) % size != 0) return {};
    }
    if (!runtime::in_one_allocation(matrices.front(), matrices.back())) return {};
    return distance(1) / size;
}

/// `lists` hold the addresses of the matrices c, a and b, in that order.
void multiply_lists(Call call, Type computed, const std::array<In, 3>& lists, const std::array<Matrix, 3>& shapes,
                    Pointer alpha, Pointer beta, int count) {
    call.type = computed;
    require(count >= 0);
    if (shapes[0].is_empty() || count == 0) return;
    call.submit([=, alpha_at = call.scalar(alpha), beta_at = call.scalar(beta)](Engine& on) {
        const Number times = alpha_at(on);
        const Number plus = beta_at(on);
        std::array<std::vector<In>, 3> addresses;
        std::array<std::optional<std::int64_t>, 3> strides;
        for (std::size_t i = 0; i < lists.size(); ++i) {
            addresses[i].resize(count);
            on.copy_bytes(addresses[i].data(), lists[i], count * sizeof(In));
            strides[i] = common_stride(addresses[i], shapes[i].type);
        }
        const auto matrix = [&](std::size_t list, int position) {
            Matrix found = shapes[list];
            found.data = addresses[list][position];
            return found;
        };
        if (strides[0] && strides[1] && strides[2]) {
            return on.multiply_batch(matrix(0, 0), times, matrix(1, 0), matrix(2, 0), plus,
                                     {count, *strides[0], *strides[1], *strides[2]});
        }
        for (int i = 0; i < count; ++i) on.multiply(matrix(0, i), times, matrix(1, i), matrix(2, i), plus);
    });
}

}  // namespace

void gemm(const Call& call, Op a_op, Op b_op, int m, int n, int k, Pointer alpha, In a, int lda, In b, int ldb,
          Pointer beta, Out c, int ldc) {
    gemm_strided(call, a_op, b_op, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}

void gemm_strided(const Call& call, Op a_op, Op b_op, int m, int n, int k, Pointer alpha, In a, int lda,
                  long long a_stride, In b, int ldb, long long b_stride, Pointer beta, Out c, int ldc,
                  long long c_stride, int count) {
    multiply_batch(call, call.type == CU2CL_R_16F ? CU2CL_R_32F : call.type, call.dense(c, m, n, ldc), alpha,
                   Matrix::operand(call.type, a, a_op, m, k, lda), Matrix::operand(call.type, b, b_op, k, n, ldb), beta,
                   {count, c_stride, a_stride, b_stride});
}

void gemm_batched(const Call& call, Op a_op, Op b_op, int m, int n, int k, Pointer alpha, In a, int lda, In b, int ldb,
                  Pointer beta, In c, int ldc, int count) {
    multiply_lists(call, call.type, {c, a, b},
                   {call.dense(nullptr, m, n, ldc), Matrix::operand(call.type, nullptr, a_op, m, k, lda),
                    Matrix::operand(call.type, nullptr, b_op, k, n, ldb)},
                   alpha, beta, count);
}

void gemm_batched_ex(const Call& call, Op a_op, Op b_op, int m, int n, int k, In alpha, In a, Type a_type, int lda,
                     In b, Type b_type, int ldb, In beta, In c, Type c_type, int ldc, int count,
                     cu2clblasComputeType_t compute, cu2clblasGemmAlgo_t /*algorithm*/) {
    if (a_type != b_type) throw Refusal{CU2CLBLAS_STATUS_NOT_SUPPORTED};
    const auto [scalars, computed] = types_for(compute, a_type, c_type);
    multiply_lists(call, computed, {c, a, b},
                   {Matrix::dense(c_type, nullptr, m, n, ldc), Matrix::operand(a_type, nullptr, a_op, m, k, lda),
                    Matrix::operand(b_type, nullptr, b_op, k, n, ldb)},
                   {alpha, scalars}, {beta, scalars}, count);
}

void gemm_strided_ex(const Call& call, Op a_op, Op b_op, int m, int n, int k, In alpha, In a, Type a_type, int lda,
                     long long a_stride, In b, Type b_type, int ldb, long long b_stride, In beta, Out c, Type c_type,
                     int ldc, long long c_stride, int count, cu2clblasComputeType_t compute,
                     cu2clblasGemmAlgo_t /*algorithm*/) {
    if (a_type != b_type) throw Refusal{CU2CLBLAS_STATUS_NOT_SUPPORTED};
    const auto [scalars, computed] = types_for(compute, a_type, c_type);
    multiply_batch(call, computed, Matrix::dense(c_type, c, m, n, ldc), {alpha, scalars},
                   Matrix::operand(a_type, a, a_op, m, k, lda), Matrix::operand(b_type, b, b_op, k, n, ldb),
                   {beta, scalars}, {count, c_stride, a_stride, b_stride});
}

void gemm_ex(const Call& call, Op a_op, Op b_op, int m, int n, int k, In alpha, In a, Type a_type, int lda, In b,
             Type b_type, int ldb, In beta, Out c, Type c_type, int ldc, cu2clblasComputeType_t compute,
             cu2clblasGemmAlgo_t algorithm) {
    gemm_strided_ex(call, a_op, b_op, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0, beta, c, c_type, ldc, 0, 1,
                    compute, algorithm);
}

void sgemm_ex(const Call& call, Op a_op, Op b_op, int m, int n, int k, In alpha, In a, Type a_type, int lda, In b,
              Type b_type, int ldb, In beta, Out c, Type c_type, int ldc) {
    if (a_type == CU2CL_C_32F) throw Refusal{CU2CLBLAS_STATUS_NOT_SUPPORTED};
    gemm_ex(call, a_op, b_op, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
            CU2CLBLAS_COMPUTE_32F, CU2CLBLAS_GEMM_DEFAULT);
}

void symm(const Call& call, Side side, Fill fill, int m, int n, Pointer alpha, In a, int lda, In b, int ldb,
          Pointer beta, Out c, int ldc) {
    const Matrix general = call.dense(b, m, n, ldb);
    const Matrix square = triangle_beside(call, general, side, fill, a, lda).mirrored(call.conjugates);
    call.multiply(call.dense(c, m, n, ldc), alpha, is_left(side) ? square : general, is_left(side) ? general : square,
                  beta);
}

void syrk(const Call& call, Fill fill, Op op, int n, int k, Pointer alpha, In a, int lda, Pointer beta, Out c,
          int ldc) {
    const Matrix factor = factor_of(call, op, n, k, a, lda);
    call.multiply(call.dense(c, n, n, ldc).triangle(fill).mirrored(call.conjugates), alpha, factor,
                  factor.transposed(call.conjugates), beta);
}

void syr2k(const Call& call, Fill fill, Op op, int n, int k, Pointer alpha, In a, int lda, In b, int ldb, Pointer beta,
           Out c, int ldc) {
    const Matrix first = factor_of(call, op, n, k, a, lda);
    const Matrix second = factor_of(call, op, n, k, b, ldb);
    const Matrix sum = call.dense(c, n, n, ldc).triangle(fill).mirrored(call.conjugates);
    if (sum.is_empty()) return;
    call.submit([=, factor = call.scalar(alpha), plus = call.scalar(beta), conjugates = call.conjugates](Engine& on) {
        const Number times = factor(on);
        on.multiply(sum, times, first, second.transposed(conjugates), plus(on));
        on.multiply(sum, conjugates ? std::conj(times) : times, second, first.transposed(conjugates), 1);
    });
}

void trmm(const Call& call, Side side, Fill fill, Op op, Diagonal diagonal, int m, int n, Pointer alpha, In a, int lda,
          In b, int ldb, Out c, int ldc) {
    const Matrix given = call.dense(b, m, n, ldb);
    const Matrix triangle = triangle_beside(call, given, side, fill, a, lda).with_diagonal(diagonal).after(op);
    const Matrix product = call.dense(c, m, n, ldc);
    if (product.is_empty()) return;
    call.submit([=, factor = call.scalar(alpha)](Engine& on) {
        const Matrix general = b == c ? on.copy_of(given) : given;
        on.multiply(product, factor(on), is_left(side) ? triangle : general, is_left(side) ? general : triangle, 0);
    });
}

void trsm(const Call& call, Side side, Fill fill, Op op, Diagonal diagonal, int m, int n, Pointer alpha, In a, int lda,
          Out b, int ldb) {
    const Matrix general = call.dense(b, m, n, ldb);
    const Matrix triangle = triangle_beside(call, general, side, fill, a, lda).with_diagonal(diagonal).after(op);
    if (general.is_empty()) return;
    call.submit([=, factor = call.scalar(alpha)](Engine& on) {
        const Number times = factor(on);
        if (times != 1.0) on.add(general, times, general, 0, general);
        if (times == 0.0) return;
        is_left(side) ? on.solve(triangle, general) : on.solve(triangle.transposed(), general.transposed());
    });
}

void geam(const Call& call, Op a_op, Op b_op, int m, int n, Pointer alpha, In a, int lda, Pointer beta, In b, int ldb,
          Out c, int ldc) {
    const Matrix first = Matrix::operand(call.type, a, a_op, m, n, lda);
    const Matrix second = Matrix::operand(call.type, b, b_op, m, n, ldb);
    const Matrix sum = call.dense(c, m, n, ldc);
    if (sum.is_empty()) return;
    require((a != c || (a_op == CU2CLBLAS_OP_N && lda == ldc)) && (b != c || (b_op == CU2CLBLAS_OP_N && ldb == ldc)));
    call.submit([=, times = call.scalar(alpha), plus = call.scalar(beta)](Engine& on) {
        on.add(sum, times(on), first, plus(on), second);
    });
}

void dgmm(const Call& call, Side side, int m, int n, In a, int lda, In x, int incx, Out c, int ldc) {
    // Its step from column to column is 0, so it reads as the same column repeated.
    const Matrix factors = is_left(side) ? call.vector(x, m, incx) : call.vector(x, n, incx).transposed();
    call.submit([factors, from = call.dense(a, m, n, lda), to = call.dense(c, m, n, ldc)](Engine& on) {
        on.multiply_elements(to, from, factors);
    });
}

}  // namespace cu2cl::blas
