// wmma without tensor cores: each lane computes its own elements, from words that it shuffles in.
#pragma once

#include "matrix_layout.h"

namespace cu2cl::matrices {

__device__ inline int own_lane() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32; }

/// `by_lines` is whether a line of the layout is a run in memory.
template <class Tiles>
__device__ size_t offset_of(int element, unsigned pitch, bool by_lines) {
    const unsigned line = Tiles::line(element, own_lane()), along = Tiles::place(element, own_lane());
    return by_lines ? (size_t)line * pitch + along : (size_t)along * pitch + line;
}

template <class Tiles, class T>
__device__ void load_elements(T* elements, const T* matrix, unsigned pitch, bool by_lines) {
    __syncwarp();
    for (int i = 0; i < Tiles::elements; i++) elements[i] = matrix[offset_of<Tiles>(i, pitch, by_lines)];
    __syncwarp();
}

template <class Tiles, class T>
__device__ void store_elements(T* matrix, const T* elements, unsigned pitch, bool by_lines) {
    __syncwarp();
    for (int i = 0; i < Tiles::elements; i++) matrix[offset_of<Tiles>(i, pitch, by_lines)] = elements[i];
    __syncwarp();
}

template <class T>
using Total = std::conditional_t<std::is_same<T, double>::value, double,
                                 std::conditional_t<std::is_integral<T>::value, int, float>>;

template <class T>
__device__ Total<T> widened(T element) {
    if constexpr (std::is_same<T, __half>::value) {
        return __half2float(element);
    } else if constexpr (std::is_same<T, __nv_bfloat16>::value) {
        return __bfloat162float(element);
    } else {
        return element;
    }
}

template <class T>
__device__ Total<T> add_products(Total<T> total, Word<T> a, Word<T> b) {
    if constexpr (std::is_same<T, double>::value) {
        return fma(a, b, total);
    } else if constexpr (std::is_same<T, float>::value) {
        // Tensor cores ignore the bits that TF32 lacks.
        return total + __uint_as_float(a & 0xFFFFE000) * __uint_as_float(b & 0xFFFFE000);
    } else {
        for (int i = 0; i < (int)(4 / sizeof(T)); i++)
            total += widened(element_in<T>(a, i)) * widened(element_in<T>(b, i));
        return total;
    }
}

template <class Sums, class Leading, class Trailing, class T, class D, class C>
__device__ void multiply_add(D* d, const T* leading, const T* trailing, const C* c, bool saturates) {
    Total<T> totals[Sums::elements];
    for (int i = 0; i < Sums::elements; i++) totals[i] = std::is_integral<T>::value ? 0 : widened(c[i]);
    const int lane = own_lane();
    for (int step = 0; step < 4 * Leading::depth_tiles; step++) {
        Word<T> lines[Leading::line_tiles];
        for (int tile = 0; tile < Leading::line_tiles; tile++)
            lines[tile] = __shfl_sync(~0u, word_at(leading, Leading::word_of(tile, step / 4)), (lane & ~3) + step % 4);
        for (int place = 0; place < 2 * Trailing::line_tiles; place++) {
            const Word<T> across = __shfl_sync(~0u, word_at(trailing, Trailing::word_of(place / 2, step / 4)),
                                               (lane % 4 * 2 + place % 2) * 4 + step % 4);
            for (int tile = 0; tile < Leading::line_tiles; tile++) {
                const int i = (place / 2 * Leading::line_tiles + tile) * 2 + place % 2;
                totals[i] = add_products<T>(totals[i], lines[tile], across);
            }
        }
    }
    for (int i = 0; i < Sums::elements; i++) {
        if constexpr (std::is_integral<T>::value) {
            const long long exact = (long long)c[i] + totals[i];
            d[i] = saturates ? max(min(exact, 0x7FFFFFFFll), -0x80000000ll) : exact;
        } else if constexpr (std::is_same<D, __half>::value) {
            d[i] = __float2half(totals[i]);
        } else {
            d[i] = totals[i];
        }
    }
}

}  // namespace cu2cl::matrices
