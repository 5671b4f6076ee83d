// Atomic operations without an order, on any type of 1, 2, 4 or 8 bytes, by way of CUDA's on words.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace cu2cl::atomics {

template <class T>
using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

template <class T>
constexpr bool is_whole_integer = std::is_integral_v<T> && sizeof(T) >= 4;

template <class T>
__device__ Word<T> word_of(T value) {
    static_assert(sizeof(T) <= 8, "cu2cl has no atomic operations on more than 8 bytes");
    if constexpr (is_whole_integer<T> || std::is_pointer_v<T>) {
        return (Word<T>)value;
    } else {
        Word<T> word = 0;
        memcpy(&word, &value, sizeof value);
        return word;
    }
}

template <class T>
__device__ T value_of(Word<T> word) {
    if constexpr (is_whole_integer<T> || std::is_pointer_v<T>) {
        return (T)word;
    } else {
        T value;
        memcpy(&value, &word, sizeof value);
        return value;
    }
}

template <class T>
__device__ T load(T* source) {
    using Narrow = std::conditional_t<sizeof(T) == 1, unsigned char, unsigned short>;
    return value_of<T>(*reinterpret_cast<volatile std::conditional_t<sizeof(T) < 4, Narrow, Word<T>>*>(source));
}

/// If the bits there are not those of `expected`, it gets them, and nothing is stored.
template <class T>
__device__ bool replace(T* target, T& expected, T value) {
    const Word<T> wanted = word_of(expected);
    Word<T> found;
    if constexpr (sizeof(T) >= 4) {
        found = atomicCAS(reinterpret_cast<Word<T>*>(target), wanted, word_of(value));
    } else {
        const unsigned offset = reinterpret_cast<std::uintptr_t>(target) % 4, shift = 8 * offset;
        const unsigned mask = (1u << 8 * sizeof(T)) - 1;
        unsigned* word = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(target) - offset);
        // Tries again only if a neighbour has changed.
        unsigned seen = *static_cast<volatile unsigned*>(word);
        for (unsigned assumed = ~seen; (found = seen >> shift & mask) == wanted && seen != assumed;) {
            assumed = seen;
            seen = atomicCAS(word, assumed, assumed ^ (wanted ^ word_of(value)) << shift);
        }
    }
    expected = value_of<T>(found);
    return found == wanted;
}

#define CU2CL_FETCH(name, is_native, native, changed)   \
    template <class T, class Operand>                   \
    __device__ T name(T* target, Operand operand) {     \
        if constexpr (is_native) {                      \
            return native;                              \
        } else {                                        \
            T old = load(target);                       \
            while (!replace(target, old, T(changed))) { \
            }                                           \
            return old;                                 \
        }                                               \
    }
#define CU2CL_ON_WORD(function) value_of<T>(function(reinterpret_cast<Word<T>*>(target), word_of(T(operand))))

/// atomicMin and atomicMax know the sign, but not the type long.
template <class T>
using Ordered = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Word<T>>, Word<T>>;
#define CU2CL_IN_ORDER(function) T(function(reinterpret_cast<Ordered<T>*>(target), Ordered<T>(T(operand))))

template <class T>
constexpr bool has_sum = is_whole_integer<T> || std::is_floating_point_v<T>;
template <class T>
using Summed = std::conditional_t<std::is_floating_point_v<T>, T, Word<T>>;

CU2CL_FETCH(exchange, sizeof(T) >= 4, CU2CL_ON_WORD(atomicExch), operand)
CU2CL_FETCH(fetch_add, has_sum<T>, T(atomicAdd(reinterpret_cast<Summed<T>*>(target), Summed<T>(operand))),
            old + operand)
CU2CL_FETCH(fetch_sub, has_sum<T>, T(atomicAdd(reinterpret_cast<Summed<T>*>(target), -Summed<T>(operand))),
            old - operand)
CU2CL_FETCH(fetch_and, sizeof(T) >= 4, CU2CL_ON_WORD(atomicAnd), old& operand)
CU2CL_FETCH(fetch_or, sizeof(T) >= 4, CU2CL_ON_WORD(atomicOr), old | operand)
CU2CL_FETCH(fetch_xor, sizeof(T) >= 4, CU2CL_ON_WORD(atomicXor), old ^ operand)
CU2CL_FETCH(fetch_min, is_whole_integer<T>, CU2CL_IN_ORDER(atomicMin), T(operand) < old ? T(operand) : old)
CU2CL_FETCH(fetch_max, is_whole_integer<T>, CU2CL_IN_ORDER(atomicMax), old < T(operand) ? T(operand) : old)
#undef CU2CL_IN_ORDER
#undef CU2CL_ON_WORD
#undef CU2CL_FETCH

}  // namespace cu2cl::atomics
