// Selection, and algorithms over runs of equal keys. Flags are worked out first and results collected in scratch
// memory, so a predicate sees each item once, and an output may be an input.
#pragma once

#include <functional>

#include "device_scan.h"

namespace cu2cl::parallel {

template <class Flags>
struct Flag {
    Flags flags;
    bool* stored;
    __device__ void operator()(Index i) { stored[i] = static_cast<bool>(flags[i]); }
};

template <class Flags>
const bool* enqueue_flags(Queue& queue, Flags flags, Index count) {
    queue.require_small(count);
    bool* stored = queue.take<bool>(count);
    enqueue_each(queue, count, Flag<Flags>{flags, stored});
    return stored;
}

/// Items in scratch memory, of which only the device knows the number.
template <class T>
struct Collected {
    T* items;
    unsigned* count;
};

template <class T, class Out, class CountOut>
struct Deliver {
    const T* items;
    const unsigned* count;
    Out out;
    CountOut count_out;

    __device__ void operator()(Index i) {
        if (i < *count) out[i] = items[i];
        if (i == 0) count_out[0] = *count;
    }
};

template <class T, class Out, class CountOut = Nowhere>
void enqueue_deliver(Queue& queue, Collected<T> from, Index most, Out out, CountOut count_out = {}) {
    enqueue_each(queue, most > 0 ? most : 1, Deliver<T, Out, CountOut>{from.items, from.count, out, count_out});
}

template <class T>
Collected<T> room_for(Queue& queue, Index most) {
    const Collected<T> room{queue.take<T>(most), queue.take<unsigned>(1)};
    if (queue.is_real && most <= 0) queue.note(cudaMemsetAsync(room.count, 0, sizeof(unsigned), queue.stream));
    return room;
}

template <class T, class In>
struct Keep {
    In in;
    Index last;
    Collected<T> kept;

    __device__ void operator()(Index i, unsigned before, unsigned through) {
        if (through != before) kept.items[before] = in[i];
        if (i == last) *kept.count = through;
    }
};

template <class T, class In>
Collected<T> enqueue_collect(Queue& queue, In items, const bool* flags, Index count) {
    const Collected<T> kept = room_for<T>(queue, count);
    const Keep<T, decltype(as_input(items))> keep{items, count - 1, kept};
    enqueue_scan(queue, flags, count, std::plus<unsigned>(), 0u, true, keep);
    return kept;
}

template <class T, class In, class Flags, class Out, class CountOut>
void enqueue_select(Queue& queue, In in, Flags flags, Index count, Out out, CountOut count_out) {
    const Collected<T> kept = enqueue_collect<T>(queue, in, enqueue_flags(queue, flags, count), count);
    enqueue_deliver(queue, kept, count, out, count_out);
}

/// Of some consecutive items: how many runs begin among them, and the total since the last beginning.
template <class T>
struct Run {
    unsigned heads;
    T total;
};

template <class T, class In>
struct RunItems {
    const bool* heads;
    In in;
    __device__ Run<T> operator[](Index i) { return {heads[i], T(in[i])}; }
};

template <class Op>
struct JoinRuns {
    Op op;

    template <class T>
    __device__ Run<T> operator()(Run<T> a, Run<T> b) {
        return {a.heads + b.heads, b.heads != 0 ? b.total : T(op(a.total, b.total))};
    }
};

template <class T, class In, class Op, class Emit>
void enqueue_scan_runs(Queue& queue, const bool* heads, In in, Index count, Op op, T any_value, Emit emit) {
    const RunItems<T, decltype(as_input(in))> items{heads, in};
    enqueue_scan(queue, items, count, JoinRuns<Op>{op}, Run<T>{0, any_value}, false, emit);
}

template <class T, class Op, class Out>
struct StoreRunScan {
    Out out;
    Op op;
    T initial;
    bool is_inclusive;

    __device__ void operator()(Index i, Run<T> before, Run<T> through) {
        out[i] = is_inclusive ? through.total : before.heads != through.heads ? initial : T(op(initial, before.total));
    }
};

/// An inclusive scan does not use `initial`.
template <class T, class Flags, class In, class Op, class Out>
void enqueue_scan_by_key(Queue& queue, Flags heads, In in, Index count, Op op, T initial, bool is_inclusive, Out out) {
    const StoreRunScan<T, Op, Out> store{out, op, initial, is_inclusive};
    enqueue_scan_runs(queue, enqueue_flags(queue, heads, count), in, count, op, initial, store);
}

template <class T>
struct KeepRunTotals {
    Index last;
    T* totals;

    __device__ void operator()(Index i, Run<T> before, Run<T> through) {
        if (i > 0 && before.heads != through.heads) totals[before.heads - 1] = before.total;
        if (i == last) totals[through.heads - 1] = through.total;
    }
};

template <class Key, class T, class Keys, class Equal, class In, class Op, class KeysOut, class Out, class CountOut>
void enqueue_reduce_by_key(Queue& queue, Keys keys, Equal equal, In in, Index count, Op op, KeysOut keys_out, Out out,
                           CountOut count_out) {
    const bool* heads = enqueue_flags(queue, heads_of(keys, equal), count);
    const Collected<Key> firsts = enqueue_collect<Key>(queue, keys, heads, count);
    const Collected<T> totals{queue.take<T>(count), firsts.count};
    enqueue_scan_runs(queue, heads, in, count, op, T(), KeepRunTotals<T>{count - 1, totals.items});
    enqueue_deliver(queue, firsts, count, keys_out, count_out);
    enqueue_deliver(queue, totals, count, out, count_out);
}

}  // namespace cu2cl::parallel
