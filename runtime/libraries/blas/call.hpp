// One call of a routine: its type, its scalars in either pointer mode, and its way into a stream or a graph.
#pragma once

#include <optional>

#include "engine.hpp"

struct cu2clblasContext {
    cu2clStream_t stream = nullptr;
    cu2clblasPointerMode_t pointer_mode = CU2CLBLAS_POINTER_MODE_HOST;
    cu2clblasMath_t math_mode = CU2CLBLAS_DEFAULT_MATH;
    cu2clblasAtomicsMode_t atomics_mode = CU2CLBLAS_ATOMICS_NOT_ALLOWED;
};

namespace cu2cl::blas {

/// Where a scalar is, on the host or on the device.
struct Pointer {
    Pointer(const void* where, cu2clDataType of) : address(const_cast<void*>(where)), type(of) {}
    Pointer(const void* half) : Pointer(half, CU2CL_R_16F) {}
    Pointer(const int* where) : Pointer(where, CU2CL_R_32I) {}
    Pointer(const float* where) : Pointer(where, CU2CL_R_32F) {}
    Pointer(const double* where) : Pointer(where, CU2CL_R_64F) {}
    Pointer(const cuComplex* where) : Pointer(where, CU2CL_C_32F) {}
    Pointer(const cuDoubleComplex* where) : Pointer(where, CU2CL_C_64F) {}

    Pointer operator+(std::size_t elements) const {
        return {static_cast<char*>(address) + elements * size_of(type), type};
    }

    void* address;
    cu2clDataType type;
};

/// These wait for the engine's stream.
Number read(Engine& engine, Pointer scalar);
void write(Engine& engine, Pointer scalar, Number value);

/// One on the host is read at the call, and one on the device when the work is enqueued.
struct Scalar {
    Number operator()(Engine& engine) const { return value ? *value : read(engine, where); }

    Pointer where;
    std::optional<Number> value;
};

struct Call {
    using Work = std::function<void(Engine&)>;

    Scalar scalar(Pointer where) const;
    /// Now, or else in each launch of the graph that a stream capture makes.
    void submit(const Work& work) const;
    /// For work that writes scalars, which a graph can do only on the device.
    void submit_for_results(const Work& work) const;
    /// c = alpha a b + beta c.
    void multiply(const Matrix& c, Pointer alpha, const Matrix& a, const Matrix& b, Pointer beta) const;

    bool has_host_scalars() const { return handle.pointer_mode == CU2CLBLAS_POINTER_MODE_HOST; }
    Matrix vector(const void* data, int n, int step) const { return Matrix::vector(type, data, n, step); }
    Matrix dense(const void* data, int rows, int columns, int ld) const {
        return Matrix::dense(type, data, rows, columns, ld);
    }

    const cu2clblasContext& handle;
    /// Of the elements.
    cu2clDataType type;
    /// Whether it is the Hermitian or conjugating routine of its family.
    bool conjugates;
};

}  // namespace cu2cl::blas
