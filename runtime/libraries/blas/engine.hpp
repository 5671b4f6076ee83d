// The few operations that all routines are made of, each enqueued in one stream.
#pragma once

#include <cu2cl/internal/library.hpp>

#include <array>
#include <complex>
#include <list>
#include <vector>

#include "matrix.hpp"

namespace cu2cl::blas {

using Number = std::complex<double>;

/// As in kernels.cl.
enum class Reduction : cl_int { dot, absolute_sum, norm, largest, smallest };

/// The distances in elements between the matrices of a batch.
struct Batch {
    int count;
    std::int64_t c, a, b;
};

class Engine {
public:
    /// `type` is the one to compute in.
    Engine(cu2clStream_t stream, cu2clDataType type) : stream_(stream), type_(type) {}

    /// c = alpha a, which reads a even if alpha is 0.
    void assign(const Matrix& c, const Matrix& a, Number alpha = 1);
    /// c = alpha a + beta b. As in BLAS, a term whose factor is 0 is not read.
    void add(const Matrix& c, Number alpha, const Matrix& a, Number beta, const Matrix& b);
    void multiply_elements(const Matrix& c, const Matrix& a, const Matrix& b);
    /// c = alpha a b + beta c.
    void multiply(const Matrix& c, Number alpha, const Matrix& a, const Matrix& b, Number beta);
    void multiply_batch(const Matrix& c, Number alpha, const Matrix& a, const Matrix& b, Number beta, Batch batch);
    /// b = inverse(a) b, for a triangular a.
    void solve(const Matrix& a, const Matrix& b);
    /// Multiplies each pair (x, y) by a matrix, given by rows.
    void rotate(const Matrix& x, const Matrix& y, const std::array<Number, 4>& matrix);
    void swap(const Matrix& x, const Matrix& y);
    void reduce(Reduction kind, const Matrix& x, const Matrix& y, const Matrix& result);

    /// A dense matrix that lives as long as the engine.
    Matrix scratch(int rows, int columns, cu2clDataType type);
    Matrix copy_of(const Matrix& a);
    /// Between any two kinds of memory, in the stream's order. It waits.
    void copy_bytes(void* to, const void* from, std::size_t size);

private:
    /// An operand where the device has it.
    struct Placed {
        cl_mem buffer;
        View view;
    };
    using Work = std::function<void(const cu2clNativeQueue&, const std::vector<Placed>&)>;
    class Arguments;

    bool has_doubles() const { return type_ == CU2CL_R_64F || type_ == CU2CL_C_64F; }
    /// The first `written` operands are written.
    void on_device(std::initializer_list<Matrix> operands, std::size_t written, const Work& work);
    Arguments kernel(const cu2clNativeQueue& device, const char* name, const std::vector<Placed>& operands) const;
    void combine(const Matrix& c, const Matrix& a, const Matrix& b, cl_int terms, Number alpha, Number beta);
    void multiply_directly(const Matrix& c, Number alpha, const Matrix& a, const Matrix& b, Number beta);
    void multiply_vector(const Matrix& y, Number alpha, const Matrix& a, const Matrix& x, Number beta);
    void multiply_dense(const Matrix& c, Number alpha, const Matrix& a, const Matrix& b, Number beta, Batch batch);
    void substitute(const Matrix& a, const Matrix& b);
    void transform_pairs(const Matrix& x, const Matrix& y, bool swaps, const std::array<Number, 4>& matrix);

    cu2clStream_t stream_;
    cu2clDataType type_;
    std::list<runtime::Scratch> scratch_;
};

}  // namespace cu2cl::blas
