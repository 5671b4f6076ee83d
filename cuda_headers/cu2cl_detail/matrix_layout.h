// Which lane of a warp holds which element of a matrix. The layout is that of GPUs from compute capability 8.0 on.
//
// The lanes are eight groups of four. In a tile of a factor, a group has one row of A or one column of B, and each of
// its lanes a word of neighbours in depth. In a tile of a sum, a group has one line, and each lane two neighbours on
// it.
#pragma once

#include <cuda_bf16.h>

#include <type_traits>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}

enum layout_t { mem_row_major, mem_col_major };

}  // namespace nvcuda::wmma

namespace cu2cl::matrices {

template <class Kind>
using Stored = std::conditional_t<std::is_same<Kind, nvcuda::wmma::precision::tf32>::value, float, Kind>;

/// What a register holds.
template <class T>
using Word = std::conditional_t<std::is_same<T, double>::value, double, unsigned>;

/// A factor with `Lines` rows or columns. The one that `Leads` has the groups' lines of the sum.
template <class T, int Lines, int Depth, bool Leads>
struct Factor {
    static constexpr int per_word = sizeof(Word<T>) / sizeof(T);
    static constexpr int line_tiles = Lines / 8, depth_tiles = Depth / (4 * per_word);
    static constexpr int words = line_tiles * depth_tiles;
    /// The tiles of that many lines come together.
    static constexpr int band = Leads && line_tiles > 1 ? 2 : 1;
    /// Those of halves repeat up to 16.
    static constexpr int elements = std::is_same<T, __half>::value ? 16 : words * per_word;

    __device__ static int word_of(int line_tile, int depth_tile) {
        return (line_tile / band * depth_tiles + depth_tile) * band + line_tile % band;
    }
    __device__ static int line(int element, int lane) {
        const int word = element / per_word % words;
        return (word / (band * depth_tiles) * band + word % band) * 8 + lane / 4;
    }
    __device__ static int place(int element, int lane) {
        return (element / per_word / band % depth_tiles * 4 + lane % 4) * per_word + element % per_word;
    }
};

/// The groups' lines are rows, unless the matrix is wider than high.
template <int M, int N>
struct Sum {
    static constexpr bool has_rows = M >= N;
    static constexpr int line_tiles = (has_rows ? M : N) / 8, elements = M * N / 32;

    __device__ static int line(int element, int lane) { return element / 2 % line_tiles * 8 + lane / 4; }
    __device__ static int place(int element, int lane) {
        return element / 2 / line_tiles * 8 + lane % 4 * 2 + element % 2;
    }
};

template <class Use, int M, int N, int K, class T>
using Layout = std::conditional_t<std::is_same<Use, nvcuda::wmma::accumulator>::value, Sum<M, N>,
                                  std::conditional_t<std::is_same<Use, nvcuda::wmma::matrix_a>::value,
                                                     Factor<T, M, K, (M >= N)>, Factor<T, N, K, (M < N)>>>;

template <class T>
__device__ Word<T> word_at(const T* elements, int word) {
    if constexpr (std::is_same<T, double>::value) {
        return elements[word];
    } else if constexpr (std::is_same<T, float>::value) {
        return __float_as_uint(elements[word]);
    } else if constexpr (sizeof(T) == 4) {
        return elements[word];
    } else if constexpr (sizeof(T) == 2) {
        return elements[2 * word].bits | (unsigned)elements[2 * word + 1].bits << 16;
    } else {
        const T* bytes = elements + 4 * word;
        return (bytes[0] & 255u) | (bytes[1] & 255u) << 8 | (bytes[2] & 255u) << 16 | (bytes[3] & 255u) << 24;
    }
}

template <class T>
__device__ T element_in(Word<T> word, int position) {
    if constexpr (std::is_same<T, float>::value) {
        return __uint_as_float(word);
    } else if constexpr (sizeof(T) >= 4) {
        return word;
    } else if constexpr (sizeof(T) == 2) {
        T element;
        element.bits = position == 0 ? word : word >> 16;
        return element;
    } else {
        return word >> 8 * (position & 3);
    }
}

}  // namespace cu2cl::matrices
