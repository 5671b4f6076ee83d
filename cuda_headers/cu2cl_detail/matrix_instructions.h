// wmma on tensor cores, for the nvidia form. Each asm statement has eight operands for a fragment, and its text, which
// is put together at compile time, names those that the fragment has.
#pragma once

#include "matrix_layout.h"

namespace cu2cl::matrices {

struct Text {
    char letters[320] = {};
    size_t length = 0;

    constexpr const char* data() const { return letters; }
    constexpr size_t size() const { return length; }
    constexpr Text operator+(const char* more) const {
        Text longer = *this;
        while (*more != 0) longer.letters[longer.length++] = *more++;
        return longer;
    }
    constexpr Text operator+(const Text& more) const { return *this + more.letters; }
    constexpr Text operator+(int number) const {
        const char digits[] = {char('0' + number / 10), char('0' + number % 10), 0};
        return *this + (digits + (number < 10));
    }
};

constexpr Text operands(int first, int count) {
    Text list = Text() + "{%" + first;
    for (int i = 1; i < count; i++) list = list + ", %" + (first + i);
    return list + "}";
}

template <class Kind>
constexpr const char* type_suffix() {
    return std::is_same<Kind, __half>::value          ? ".f16"
           : std::is_same<Kind, __nv_bfloat16>::value ? ".bf16"
           : std::is_same<Kind, signed char>::value   ? ".s8"
           : std::is_same<Kind, unsigned char>::value ? ".u8"
           : std::is_same<Kind, int>::value           ? ".s32"
           : std::is_same<Kind, float>::value         ? ".f32"
           : std::is_same<Kind, double>::value        ? ".f64"
                                                      : ".tf32";
}

constexpr const char* order_suffix(bool by_rows) { return by_rows ? ".row" : ".col"; }

/// `Fragment` is one of mma.h's.
template <class Fragment>
struct Registers {
    using T = typename Fragment::storage_element_type;
    static constexpr int per_word = sizeof(Word<T>) / sizeof(T), count = Fragment::num_storage_elements / per_word;
    static constexpr Text shape() {
        return Text() + ".m" + Fragment::rows + "n" + Fragment::columns + "k" + Fragment::depth;
    }
    static constexpr const char* type() { return type_suffix<typename Fragment::element_type>(); }

    __device__ void read(const Fragment& fragment) {
#pragma unroll
        for (int i = 0; i < 8; i++) at[i] = i < count ? word_at(fragment.x, i) : 0;
    }
    __device__ void write(Fragment& fragment) const {
#pragma unroll
        for (int i = 0; i < Fragment::num_storage_elements; i++)
            fragment.x[i] = element_in<T>(at[i / per_word], i % per_word);
    }

    Word<T> at[8];
};

template <char Role, bool ByRows, class Fragment>
constexpr Text load_text = Text() +
                           (Role == 'a'   ? "wmma.load.a"
                            : Role == 'b' ? "wmma.load.b"
                                          : "wmma.load.c") +
                           ".sync.aligned" + order_suffix(ByRows) + Registers<Fragment>::shape() +
                           Registers<Fragment>::type() + " " + operands(0, Registers<Fragment>::count) + ", [%8], %9;";

template <bool ByRows, class Fragment>
constexpr Text store_text = Text() + "wmma.store.d.sync.aligned" + order_suffix(ByRows) + Registers<Fragment>::shape() +
                            Registers<Fragment>::type() + " [%8], " + operands(0, Registers<Fragment>::count) + ", %9;";

/// A product of halves names no type for its factors.
template <class Factor>
constexpr const char* factor_type =
    std::is_same<typename Factor::element_type, __half>::value ? "" : Registers<Factor>::type();

template <bool Saturates, class D, class A, class B, class C>
constexpr Text product_text =
    Text() + "wmma.mma.sync.aligned" + order_suffix(A::is_by_rows) + order_suffix(B::is_by_rows) +
    Registers<D>::shape() + Registers<D>::type() + factor_type<A> + factor_type<B> + Registers<C>::type() +
    (Saturates ? ".satfinite " : " ") + operands(0, Registers<D>::count) + ", " + operands(8, Registers<A>::count) +
    ", " + operands(16, Registers<B>::count) + ", " + operands(24, Registers<C>::count) + ";";

#define CU2CL_EIGHT(kind, words)                                                                                      \
    kind(words.at[0]), kind(words.at[1]), kind(words.at[2]), kind(words.at[3]), kind(words.at[4]), kind(words.at[5]), \
        kind(words.at[6]), kind(words.at[7])

template <char Role, bool ByRows, class Fragment, class T>
__device__ void load_words(Fragment& fragment, const T* matrix, unsigned pitch) {
    Registers<Fragment> words;
    if constexpr (sizeof(T) == 8) {
        asm volatile((load_text<Role, ByRows, Fragment>)
                     : CU2CL_EIGHT("=d", words)
                     : "l"(matrix), "r"(pitch)
                     : "memory");
    } else {
        asm volatile((load_text<Role, ByRows, Fragment>)
                     : CU2CL_EIGHT("=r", words)
                     : "l"(matrix), "r"(pitch)
                     : "memory");
    }
    words.write(fragment);
}

template <bool ByRows, class Fragment, class T>
__device__ void store_words(T* matrix, const Fragment& fragment, unsigned pitch) {
    Registers<Fragment> words;
    words.read(fragment);
    if constexpr (sizeof(T) == 8) {
        asm volatile((store_text<ByRows, Fragment>) : : CU2CL_EIGHT("d", words), "l"(matrix), "r"(pitch) : "memory");
    } else {
        asm volatile((store_text<ByRows, Fragment>) : : CU2CL_EIGHT("r", words), "l"(matrix), "r"(pitch) : "memory");
    }
}

template <bool Saturates, class D, class A, class B, class C>
__device__ void multiply_words(D& d, const A& a, const B& b, const C& c) {
    Registers<D> sums;
    Registers<A> left;
    Registers<B> right;
    Registers<C> start;
    left.read(a);
    right.read(b);
    start.read(c);
    if constexpr (sizeof(sums.at[0]) == 8) {
        asm volatile((product_text<Saturates, D, A, B, C>)
                     : CU2CL_EIGHT("=d", sums)
                     : CU2CL_EIGHT("d", left), CU2CL_EIGHT("d", right), CU2CL_EIGHT("d", start));
    } else {
        asm volatile((product_text<Saturates, D, A, B, C>)
                     : CU2CL_EIGHT("=r", sums)
                     : CU2CL_EIGHT("r", left), CU2CL_EIGHT("r", right), CU2CL_EIGHT("r", start));
    }
    sums.write(d);
}

#undef CU2CL_EIGHT

}  // namespace cu2cl::matrices
