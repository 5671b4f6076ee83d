// Loads with a hint for the cache. Those that must see another block's stores are volatile, and the rest plain.
#pragma once

#include <cub/util_ptx.cuh>

CUB_NAMESPACE_BEGIN

enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };

template <CacheLoadModifier Modifier, class In>
__device__ detail::it_value_t<In> ThreadLoad(In source) {
    using T = detail::it_value_t<In>;
    if constexpr (!::std::is_pointer_v<In> ||
                  (Modifier != LOAD_CG && Modifier != LOAD_CV && Modifier != LOAD_VOLATILE)) {
        return *source;
    } else if constexpr (::std::is_scalar_v<T>) {
        return *static_cast<const volatile T*>(source);
    } else {
        using Word = typename UnitWord<T>::VolatileWord;
        T value;
        for (unsigned i = 0; i < sizeof(T) / sizeof(Word); ++i)
            reinterpret_cast<Word*>(&value)[i] = reinterpret_cast<const volatile Word*>(source)[i];
        return value;
    }
}

template <int Count, CacheLoadModifier Modifier, class T>
__device__ void UnrolledThreadLoad(const T* source, T* target) {
#pragma unroll
    for (int i = 0; i < Count; ++i) target[i] = ThreadLoad<Modifier>(source + i);
}

template <int Count, class In, class T>
__device__ void UnrolledCopy(In source, T* target) {
#pragma unroll
    for (int i = 0; i < Count; ++i) target[i] = source[i];
}

CUB_NAMESPACE_END
