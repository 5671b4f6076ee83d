// A stable sort for one thread, without a buffer and without recursion: runs are merged by rotations.
#pragma once

#include <thrust/iterator/iterator_traits.h>

#include "host_device.h"

namespace cu2cl::parallel {

/// `Values` may be std::nullptr_t.
template <class Keys, class Values, class Less>
struct SortInPlace {
    Keys keys;
    Values values;
    Less less;

    CU2CL_HD void sort(unsigned count) {
        constexpr unsigned first_width = 16;
        for (unsigned i = 1; i < count; ++i) {
            for (unsigned k = i; k % first_width > 0 && is_less(k, k - 1); --k) swap(k, k - 1);
        }
        for (unsigned long long width = first_width; width < count; width *= 2) {
            for (unsigned long long begin = 0; begin + width < count; begin += 2 * width) {
                const unsigned long long end = begin + 2 * width < count ? begin + 2 * width : count;
                merge({unsigned(begin), unsigned(begin + width), unsigned(end)});
            }
        }
    }

private:
    struct Runs {
        unsigned begin, middle, end;
    };

    CU2CL_HD bool is_less(unsigned a, unsigned b) {
        THRUST_NS_QUALIFIER::detail::it_value_t<Keys> left = keys[a], right = keys[b];
        return less(left, right);
    }

    template <class Items>
    CU2CL_HD static void swap_in(Items items, unsigned a, unsigned b) {
        THRUST_NS_QUALIFIER::detail::it_value_t<Items> first = items[a], second = items[b];
        items[a] = second;
        items[b] = first;
    }

    CU2CL_HD void swap(unsigned a, unsigned b) {
        swap_in(keys, a, b);
        if constexpr (!std::is_null_pointer_v<Values>) swap_in(values, a, b);
    }

    CU2CL_HD void reverse(unsigned begin, unsigned end) {
        for (; begin + 1 < end; ++begin, --end) swap(begin, end - 1);
    }

    /// Where the item `pivot` of the other run belongs. Of equal items, those of the left run come first.
    CU2CL_HD unsigned place_in(unsigned begin, unsigned end, unsigned pivot) {
        while (begin < end) {
            const unsigned guess = begin + (end - begin) / 2;
            if (guess < pivot ? !is_less(pivot, guess) : is_less(guess, pivot)) {
                begin = guess + 1;
            } else {
                end = guess;
            }
        }
        return begin;
    }

    /// Each step halves the longer run, and leaves two smaller merges.
    CU2CL_HD void merge(Runs whole) {
        Runs pending[64];
        pending[0] = whole;
        for (int depth = 1; depth > 0;) {
            const auto [begin, middle, end] = pending[--depth];
            if (begin == middle || middle == end || !is_less(middle, middle - 1)) continue;
            unsigned left = begin + (middle - begin) / 2, right = middle + (end - middle) / 2;
            if (middle - begin >= end - middle) {
                right = place_in(middle, end, left);
            } else {
                left = place_in(begin, middle, right);
            }
            reverse(left, middle);
            reverse(middle, right);
            reverse(left, right);
            const unsigned split = left + (right - middle);
            pending[depth++] = {split, right, end};
            pending[depth++] = {begin, left, split};
        }
    }
};

}  // namespace cu2cl::parallel
