// The few primitives that Thrust's algorithms are made of, each in two forms: as kernels, and as a plain loop, which
// serves host data and thrust::seq inside a kernel.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "device_compact.h"
#include "device_reduce.h"
#include "device_sort.h"
#include "thrust_pointer.h"

namespace cu2cl::parallel {

template <bool OnDevice>
struct Policy {};

template <>
struct Policy<true> {
    cudaStream_t stream = nullptr;
    bool waits = true;

    constexpr Policy on(cudaStream_t other) const { return {other, waits}; }
};

using Loop = Policy<false>;
using Kernels = Policy<true>;

/// An iterator as the primitives take it.
template <bool OnDevice, class Iterator>
CU2CL_HD auto view(Policy<OnDevice>, Iterator iterator) {
    if constexpr (OnDevice) {
        return parallel::unwrap(iterator);
    } else {
        return iterator;
    }
}

struct FreeOnDevice {
    void operator()(void* memory) const { cudaFree(memory); }
};

template <class Work>
void run(Kernels policy, Work work) {
    Queue rehearsal;
    work(rehearsal);
    check(rehearsal.error);
    const std::unique_ptr<char, FreeOnDevice> scratch(
        thrust::device_malloc<char>(rehearsal.needs_scratch() ? rehearsal.scratch_bytes() : 0).get());
    Queue queue(policy.stream, scratch.get());
    work(queue);
    queue.note(cudaPeekAtLastError());
    if (policy.waits || scratch) queue.note(cudaStreamSynchronize(policy.stream));
    check(queue.error);
}

/// Runs `work(queue, result)`, which leaves one value in device memory.
template <class T, class Work>
T fetch(Kernels policy, T value, Work work) {
    run(policy, [&](Queue& queue) {
        T* result = queue.take<T>(1);
        work(queue, result);
        queue.copy(std::addressof(value), result, sizeof value);
    });
    return value;
}

template <class F>
void each(Kernels policy, Index count, F f) {
    run(policy, [&](Queue& queue) { enqueue_each(queue, count, f); });
}

template <class F>
CU2CL_HD void each(Loop, Index count, F f) {
    for (Index i = 0; i < count; ++i) f(i);
}

template <class In, class Out>
void assign(Kernels policy, In in, Index count, Out out) {
    run(policy, [&](Queue& queue) { enqueue_copy(queue, in, count, out); });
}

template <class In, class Out>
CU2CL_HD void assign(Loop, In in, Index count, Out out) {
    for (Index i = 0; i < count; ++i, ++out) *out = in[i];
}

/// Without `has_initial`, `initial` is only the result for no items.
template <class T, class In, class Op>
T fold(Kernels policy, In in, Index count, Op op, T initial, bool has_initial = true) {
    if (count <= 0) return initial;
    return fetch(policy, initial,
                 [&](Queue& queue, T* out) { enqueue_reduce(queue, in, count, op, initial, has_initial, out); });
}

template <class T, class In, class Op>
CU2CL_HD T fold(Loop, In in, Index count, Op op, T total, bool has_initial = true) {
    for (Index i = 0; i < count; ++i) {
        T next = in[i];
        total = i > 0 || has_initial ? T(op(total, next)) : next;
    }
    return total;
}

/// As CUB does: in the type of the operation's result, which becomes a T only at the end.
template <class T, class In, class Op>
T accumulate(Kernels policy, In in, Index count, Op op, T initial) {
    using Total = result_t<Op, T, std::decay_t<decltype(in[0])>>;
    return count > 0 ? static_cast<T>(fold(policy, in, count, op, static_cast<Total>(initial))) : initial;
}

/// As Thrust's loop does: each step's result becomes a T.
template <class T, class In, class Op>
CU2CL_HD T accumulate(Loop, In in, Index count, Op op, T total) {
    for (Index i = 0; i < count; ++i) total = op(total, in[i]);
    return total;
}

/// The same for items that a function makes. Thrust's loop turns each into a T first.
template <class T, class In, class Op>
T accumulate_made(Kernels policy, In in, Index count, Op op, T initial) {
    return parallel::accumulate(policy, in, count, op, initial);
}

template <class T, class In, class Op>
CU2CL_HD T accumulate_made(Loop loop, In in, Index count, Op op, T initial) {
    return fold(loop, in, count, op, initial);
}

template <class T, class In, class Op, class Out>
void prefixes(Kernels policy, In in, Index count, Op op, T initial, bool has_initial, bool is_inclusive, Out out) {
    run(policy, [&](Queue& queue) {
        enqueue_scan(queue, in, count, op, initial, has_initial, StoreScan<Out>{out, is_inclusive});
    });
}

template <class T, class In, class Op, class Out>
CU2CL_HD void prefixes(Loop, In in, Index count, Op op, T before, bool has_initial, bool is_inclusive, Out out) {
    for (Index i = 0; i < count; ++i) {
        T through = in[i];
        if (i > 0 || has_initial) through = op(before, through);
        out[i] = is_inclusive ? through : before;
        before = through;
    }
}

template <class T, class Keys, class Equal, class In, class Op, class Out>
void prefixes_by_key(Kernels policy, Keys keys, Equal equal, In in, Index count, Op op, T initial, bool is_inclusive,
                     Out out) {
    run(policy, [&](Queue& queue) {
        enqueue_scan_by_key(queue, heads_of(keys, equal), in, count, op, initial, is_inclusive, out);
    });
}

template <class T, class Keys, class Equal, class In, class Op, class Out>
CU2CL_HD void prefixes_by_key(Loop loop, Keys keys, Equal equal, In in, Index count, Op op, T initial,
                              bool is_inclusive, Out out) {
    for (Index begin = 0, end = 1; begin < count; begin = end++) {
        while (end < count && equal(keys[end - 1], keys[end])) ++end;
        prefixes(loop, in + begin, end - begin, op, initial, !is_inclusive, is_inclusive, out + begin);
    }
}

/// Copies the items whose flags are set, and returns their number.
template <class In, class Flags, class Out>
Index compact(Kernels policy, In in, Flags flags, Index count, Out out) {
    if (count <= 0) return 0;
    return fetch(policy, 0u, [&](Queue& queue, unsigned* kept) {
        enqueue_select<value_t<In>>(queue, in, flags, count, out, kept);
    });
}

template <class In, class Flags, class Out>
CU2CL_HD Index compact(Loop, In in, Flags flags, Index count, Out out) {
    Index kept = 0;
    for (Index i = 0; i < count; ++i) {
        if (flags[i]) out[kept++] = in[i];
    }
    return kept;
}

template <class T, class Keys, class Equal, class In, class Op, class KeysOut, class Out>
Index fold_by_key(Kernels policy, Keys keys, Equal equal, In in, Index count, Op op, KeysOut keys_out, Out out) {
    if (count <= 0) return 0;
    return fetch(policy, 0u, [&](Queue& queue, unsigned* runs) {
        enqueue_reduce_by_key<value_t<Keys>, T>(queue, keys, equal, in, count, op, keys_out, out, runs);
    });
}

template <class T, class Keys, class Equal, class In, class Op, class KeysOut, class Out>
CU2CL_HD Index fold_by_key(Loop loop, Keys keys, Equal equal, In in, Index count, Op op, KeysOut keys_out, Out out) {
    Index runs = 0;
    for (Index begin = 0, end = 1; begin < count; begin = end++, ++runs) {
        while (end < count && equal(keys[end - 1], keys[end])) ++end;
        out[runs] = fold<T>(loop, in + (begin + 1), end - begin - 1, op, in[begin]);
        keys_out[runs] = keys[begin];
    }
    return runs;
}

template <class Keys, class Values, class Less>
void order(Kernels policy, Keys keys, Values values, Index count, Less less) {
    if (count > 1) run(policy, [&](Queue& queue) { enqueue_sort(queue, keys, values, count, less); });
}

template <class Keys, class Values, class Less>
CU2CL_HD void order(Loop, Keys keys, Values values, Index count, Less less) {
    using Key = value_t<Keys>;
    using Value = value_t<Values>;
#ifdef __CUDA_ARCH__
    // By insertion, since a thread cannot allocate.
    for (Index i = 1; i < count; ++i) {
        for (Index j = i; j > 0; --j) {
            Key key = keys[j], before = keys[j - 1];
            if (!less(key, before)) break;
            keys[j] = before;
            keys[j - 1] = key;
            if constexpr (is_value<Value>) {
                const Value value = values[j];
                values[j] = values[j - 1];
                values[j - 1] = value;
            }
        }
    }
#else
    std::vector<std::pair<Key, Value>> items;
    for (Index i = 0; i < count; ++i) {
        if constexpr (is_value<Value>) {
            items.emplace_back(keys[i], values[i]);
        } else {
            items.emplace_back(keys[i], Value());
        }
    }
    std::stable_sort(items.begin(), items.end(), [&](const auto& a, const auto& b) {
        return less(const_cast<Key&>(a.first), const_cast<Key&>(b.first));
    });
    for (Index i = 0; i < count; ++i) {
        keys[i] = items[i].first;
        if constexpr (is_value<Value>) values[i] = items[i].second;
    }
#endif
}

}  // namespace cu2cl::parallel

namespace thrust {

constexpr cu2cl::parallel::Loop host, seq;
constexpr cu2cl::parallel::Kernels device;

namespace cuda {
constexpr cu2cl::parallel::Kernels par, par_nosync{nullptr, false};
}

namespace system {
namespace cuda = thrust::cuda;
}

}  // namespace thrust

/// Begins an algorithm that takes a policy. The rest are the template's parameters.
#define CU2CL_ALGORITHM(...)              \
    template <bool OnDevice, __VA_ARGS__> \
    CU2CL_HD
#define CU2CL_POLICY cu2cl::parallel::Policy<OnDevice> policy

/// Adds the form of an algorithm that runs where its iterators point.
#define CU2CL_BY_ITERATORS(name)                                                                                \
    template <class First, class... Rest, std::enable_if_t<cu2cl::parallel::is_iterator<First>, int> = 0>       \
    CU2CL_HD auto name(First first, Rest... rest) {                                                             \
        constexpr bool on_device = cu2cl::parallel::common_side<First, Rest...> != cu2cl::parallel::Side::host; \
        return thrust::name(cu2cl::parallel::Policy<on_device>(), first, rest...);                              \
    }
