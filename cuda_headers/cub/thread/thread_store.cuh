// Stores with a hint for the cache. Those that another block may wait for are volatile, and the rest plain.
#pragma once

#include <cub/util_ptx.cuh>

CUB_NAMESPACE_BEGIN

enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

template <CacheStoreModifier Modifier, class Out, class T>
__device__ void ThreadStore(Out target, T value) {
    if constexpr (!::std::is_same_v<Out, T*> ||
                  (Modifier != STORE_CG && Modifier != STORE_WT && Modifier != STORE_VOLATILE)) {
        *target = value;
    } else if constexpr (::std::is_scalar_v<T>) {
        *static_cast<volatile T*>(target) = value;
    } else {
        using Word = typename UnitWord<T>::VolatileWord;
        for (unsigned i = 0; i < sizeof(T) / sizeof(Word); ++i)
            reinterpret_cast<volatile Word*>(target)[i] = reinterpret_cast<const Word*>(&value)[i];
    }
}

CUB_NAMESPACE_END
