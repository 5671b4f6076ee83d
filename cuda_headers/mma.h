// Products of small matrices, which the lanes of a warp hold between them.
#pragma once

#include "cu2cl_detail/matrix_arithmetic.h"
#include "cu2cl_detail/matrix_instructions.h"

__device__ bool cu2cl_has_warps();

namespace nvcuda::wmma {

template <class Use, int M, int N, int K, class Kind, class Order = void>
struct fragment {
    static_assert((K == 16 && M * N == 256 && M % 8 == 0 && N % 8 == 0) || (M == 16 && N == 16 && K == 8) ||
                      (M == 8 && N == 8 && K == 4),
                  "cu2cl has no fragments of this shape");

    using element_type = Kind;
    using storage_element_type = cu2cl::matrices::Stored<Kind>;
    using Tiles = cu2cl::matrices::Layout<Use, M, N, K, storage_element_type>;
    enum { num_elements = Tiles::elements, num_storage_elements = Tiles::elements };
    static constexpr int rows = M, columns = N, depth = K;
    static constexpr bool is_by_rows = std::is_same<Order, row_major>::value;

    storage_element_type x[Tiles::elements];
};

template <class Use, int M, int N, int K, class Kind, class Order>
__device__ void fill_fragment(fragment<Use, M, N, K, Kind, Order>& matrix, const cu2cl::matrices::Stored<Kind> value) {
#pragma unroll
    for (int i = 0; i < matrix.num_elements; i++) matrix.x[i] = value;
}

template <class Use, int M, int N, int K, class Kind, class Order>
__device__ void load_matrix_sync(fragment<Use, M, N, K, Kind, Order>& factor, const cu2cl::matrices::Stored<Kind>* from,
                                 unsigned pitch) {
    using Factor = fragment<Use, M, N, K, Kind, Order>;
    constexpr bool is_a = std::is_same<Use, matrix_a>::value;
    if (cu2cl_has_warps()) {
        cu2cl::matrices::load_words<is_a ? 'a' : 'b', Factor::is_by_rows>(factor, from, pitch);
    } else {
        cu2cl::matrices::load_elements<typename Factor::Tiles>(factor.x, from, pitch, is_a == Factor::is_by_rows);
    }
}

template <int M, int N, int K, class T>
__device__ void load_matrix_sync(fragment<accumulator, M, N, K, T>& sum, const cu2cl::matrices::Stored<T>* from,
                                 unsigned pitch, layout_t order) {
    if (cu2cl_has_warps()) {
        if (order == mem_row_major) cu2cl::matrices::load_words<'c', true>(sum, from, pitch);
        if (order != mem_row_major) cu2cl::matrices::load_words<'c', false>(sum, from, pitch);
    } else {
        cu2cl::matrices::load_elements<cu2cl::matrices::Sum<M, N>>(sum.x, from, pitch,
                                                                   (M >= N) == (order == mem_row_major));
    }
}

template <int M, int N, int K, class T>
__device__ void store_matrix_sync(cu2cl::matrices::Stored<T>* to, const fragment<accumulator, M, N, K, T>& sum,
                                  unsigned pitch, layout_t order) {
    if (cu2cl_has_warps()) {
        if (order == mem_row_major) cu2cl::matrices::store_words<true>(to, sum, pitch);
        if (order != mem_row_major) cu2cl::matrices::store_words<false>(to, sum, pitch);
    } else {
        cu2cl::matrices::store_elements<cu2cl::matrices::Sum<M, N>>(to, sum.x, pitch,
                                                                    (M >= N) == (order == mem_row_major));
    }
}

template <int M, int N, int K, class D, class Kind, class AOrder, class BOrder, class C>
__device__ void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, Kind, AOrder>& a,
                         const fragment<matrix_b, M, N, K, Kind, BOrder>& b, const fragment<accumulator, M, N, K, C>& c,
                         bool saturates = false) {
    using namespace cu2cl::matrices;
    using A = Layout<matrix_a, M, N, K, Stored<Kind>>;
    using B = Layout<matrix_b, M, N, K, Stored<Kind>>;
    if (cu2cl_has_warps()) {
        if constexpr (std::is_integral<Kind>::value) {
            if (saturates) return multiply_words<true>(d, a, b, c);
        }
        multiply_words<false>(d, a, b, c);
    } else if constexpr (M >= N) {
        multiply_add<Sum<M, N>, A, B>(d.x, a.x, b.x, c.x, saturates);
    } else {
        multiply_add<Sum<M, N>, B, A>(d.x, b.x, a.x, c.x, saturates);
    }
}

/// To the nearest, and away from zero at a tie.
__device__ inline float __float_to_tf32(float value) {
    return value != value ? __uint_as_float(0x7FFFE000)
                          : __uint_as_float((__float_as_uint(value) + 0x1000) & 0xFFFFE000);
}

}  // namespace nvcuda::wmma
