// Merges and set operations on two sorted ranges. Each item finds its own place, by a binary search in the other range.
#pragma once

#include "cub_call.h"
#include "device_compact.h"

namespace cu2cl::parallel {

/// How many of the items come before `key`. `Last` says whether equal ones do.
template <bool Last, class In, class Key, class Less>
__device__ Index rank_in(In& in, Index count, Key& key, Less& less) {
    Index rank = 0;
    while (rank < count) {
        const Index guess = (rank + count) / 2;
        auto item = in[guess];
        bool is_before;
        if constexpr (Last) {
            is_before = !less(key, item);
        } else {
            is_before = less(item, key);
        }
        if (is_before) {
            rank = guess + 1;
        } else {
            count = guess;
        }
    }
    return rank;
}

/// Their items are numbered from the start of `a` to the end of `b`.
template <class A, class B, class Less>
struct SortedRanges {
    A a;
    B b;
    Index a_count, b_count;
    Less less;

    /// Where a stable merge puts it.
    __device__ Index place_of(Index i) {
        if (i < a_count) {
            auto key = a[i];
            return i + rank_in<false>(b, b_count, key, less);
        }
        auto key = b[i - a_count];
        return i - a_count + rank_in<true>(a, a_count, key, less);
    }

    /// The nth of equal items has a partner if the other range has n of them.
    template <class Own, class Other>
    __device__ bool has_partner(Own& own, Index i, Other& other, Index other_count) {
        auto key = own[i];
        const Index partner = rank_in<false>(other, other_count, key, less) + (i - rank_in<false>(own, i, key, less));
        if (partner >= other_count) return false;
        auto item = other[partner];
        return !less(key, item);
    }
};

template <class A, class B, class Less>
SortedRanges<A, B, Less> sorted_ranges(A a, Index a_count, B b, Index b_count, Less less) {
    return {a, b, a_count, b_count, less};
}

template <class A, class B, class Out>
__device__ void store_item(A& a, B& b, Index a_count, Index i, Out& out, Index place) {
    if (i < a_count) {
        out[place] = a[i];
    } else {
        out[place] = b[i - a_count];
    }
}

template <class Keys, class KeysOut, class A, class B, class Out>
struct Merge {
    Keys keys;
    KeysOut keys_out;
    A a;
    B b;
    Out out;

    __device__ void operator()(Index i) {
        const Index place = keys.place_of(i);
        store_item(keys.a, keys.b, keys.a_count, i, keys_out, place);
        if constexpr (!std::is_same_v<Out, CUB_NS_QUALIFIER::NullType*>) store_item(a, b, keys.a_count, i, out, place);
    }
};

/// Which items a set operation keeps. Those of the second range that have a partner are never among them.
template <bool LoneFirsts, bool PairedFirsts, bool LoneSeconds>
struct SetRule {
    static constexpr bool keeps_lone_firsts = LoneFirsts, keeps_paired_firsts = PairedFirsts,
                          keeps_lone_seconds = LoneSeconds;
};

/// Lists the items in merged order, each with whether it is kept.
template <class Rule, class Ranges>
struct ChooseItems {
    Ranges sets;
    unsigned* items;
    bool* is_kept;

    __device__ void operator()(Index i) {
        Index place = i;
        if constexpr (Rule::keeps_lone_seconds) place = sets.place_of(i);
        items[place] = unsigned(i);
        if (i < sets.a_count) {
            is_kept[place] =
                sets.has_partner(sets.a, i, sets.b, sets.b_count) ? Rule::keeps_paired_firsts : Rule::keeps_lone_firsts;
        } else if constexpr (Rule::keeps_lone_seconds) {
            is_kept[place] = !sets.has_partner(sets.b, i - sets.a_count, sets.a, sets.a_count);
        }
    }
};

template <bool HasSeconds, class A, class B, class Out>
struct StoreItems {
    A a;
    B b;
    Index a_count;
    Collected<unsigned> kept;
    Out out;
    Index* count_out;

    __device__ void operator()(Index place) {
        if (place == 0) *count_out = *kept.count;
        if (place >= *kept.count) return;
        if constexpr (HasSeconds) {
            store_item(a, b, a_count, kept.items[place], out, place);
        } else {
            out[place] = a[kept.items[place]];
        }
    }
};

template <class Rule, class A, class B, class Less, class Out>
void enqueue_set_operation(Queue& queue, SortedRanges<A, B, Less> sets, Out out, Index* count_out) {
    const Index count = sets.a_count + (Rule::keeps_lone_seconds ? sets.b_count : 0);
    queue.require_small(count);
    const ChooseItems<Rule, decltype(sets)> choose{sets, queue.take<unsigned>(count), queue.take<bool>(count)};
    // Ranges that are not sorted leave gaps, which must not be read as places.
    if (queue.is_real) queue.note(cudaMemsetAsync(choose.is_kept, 0, count, queue.stream));
    enqueue_each(queue, count, choose);
    const Collected<unsigned> kept = enqueue_collect<unsigned>(queue, choose.items, choose.is_kept, count);
    enqueue_each(queue, count > 0 ? count : 1,
                 StoreItems<Rule::keeps_lone_seconds, A, B, Out>{sets.a, sets.b, sets.a_count, kept, out, count_out});
}

}  // namespace cu2cl::parallel
