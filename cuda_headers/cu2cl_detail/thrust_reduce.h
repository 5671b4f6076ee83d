// Thrust's reductions, searches and scans.
#pragma once

#include "thrust_transform.h"

namespace cu2cl::parallel {

template <class Flags>
struct WhereSet {
    Flags flags;
    Index otherwise;
    CU2CL_HD Index operator[](Index i) { return flags[i] ? i : otherwise; }
};

/// The index of the first flag that is set, or `count`.
template <bool OnDevice, class Flags>
CU2CL_HD Index first_set(Policy<OnDevice> policy, Flags flags, Index count) {
    return fold(policy, WhereSet<Flags>{flags, count}, count, ::cuda::minimum<Index>(), count);
}

template <bool OnDevice, class In, class Less>
CU2CL_HD In find_extreme(Policy<OnDevice> policy, In first, In last, Less less, bool wants_largest) {
    using T = value_t<In>;
    const Numbered<T, decltype(view(policy, first))> items{view(policy, first)};
    return first + fold(policy, items, last - first, Extreme<Less>{less, wants_largest}, Found<T>{T(), 0}, false).index;
}

/// Finds a value's place in sorted items: before those equal to it, or after them.
template <class In, class Less, bool IsUpper>
struct Bound {
    In in;
    Index count;
    Less less;

    template <class T>
    CU2CL_HD Index operator()(const T& value) {
        Index low = 0;
        for (Index high = count; low < high;) {
            const Index guess = (low + high) / 2;
            if (is_before(in[guess], value)) {
                low = guess + 1;
            } else {
                high = guess;
            }
        }
        return low;
    }

    template <class T>
    CU2CL_HD bool is_before(const value_t<In>& item, const T& value) {
        if constexpr (IsUpper) {
            return !less(value, item);
        } else {
            return less(item, value);
        }
    }
};

template <class In, class Less>
struct Contains {
    Bound<In, Less, false> bound;

    template <class T>
    CU2CL_HD bool operator()(const T& value) {
        const Index place = bound(value);
        return place < bound.count && !bound.less(value, value_t<In>(bound.in[place]));
    }
};

/// `f(value)`, worked out where the policy says.
template <bool OnDevice, class F, class T>
CU2CL_HD Index answer(Policy<OnDevice> policy, F f, T value) {
    return fold(policy, mapped(repeated(value), f), 1, std::plus<Index>(), Index(0));
}

}  // namespace cu2cl::parallel

namespace thrust {

CU2CL_ALGORITHM(class In, class T = detail::value_t<In>, class Op = plus<T>)
T reduce(CU2CL_POLICY, In first, In last, T initial = T(), Op op = {}) {
    return detail::accumulate(policy, view(policy, first), last - first, op, initial);
}
CU2CL_ALGORITHM(class In, class F, class T, class Op)
T transform_reduce(CU2CL_POLICY, In first, In last, F f, T initial, Op op) {
    return accumulate_made(policy, detail::mapped(view(policy, first), f), last - first, op, initial);
}
CU2CL_ALGORITHM(class A, class B, class T, class Op = plus<T>, class F = multiplies<T>)
T inner_product(CU2CL_POLICY, A first, A last, B second, T initial, Op op = {}, F f = {}) {
    return accumulate_made(policy, detail::paired(view(policy, first), view(policy, second), f), last - first, op,
                           initial);
}

CU2CL_ALGORITHM(class In, class Predicate)
std::ptrdiff_t count_if(CU2CL_POLICY, In first, In last, Predicate predicate) {
    return fold(policy, detail::tested(view(policy, first), predicate), last - first, plus<long long>(), 0ll);
}
CU2CL_ALGORITHM(class In, class T) std::ptrdiff_t count(CU2CL_POLICY, In first, In last, T value) {
    return thrust::count_if(policy, first, last, detail::equals(value));
}

CU2CL_ALGORITHM(class In, class Less = less<>) In min_element(CU2CL_POLICY, In first, In last, Less less = {}) {
    return find_extreme(policy, first, last, less, false);
}
CU2CL_ALGORITHM(class In, class Less = less<>) In max_element(CU2CL_POLICY, In first, In last, Less less = {}) {
    return find_extreme(policy, first, last, less, true);
}
CU2CL_ALGORITHM(class In, class Less = less<>)
pair<In, In> minmax_element(CU2CL_POLICY, In first, In last, Less less = {}) {
    return {find_extreme(policy, first, last, less, false), find_extreme(policy, first, last, less, true)};
}

CU2CL_ALGORITHM(class In, class Predicate) In find_if(CU2CL_POLICY, In first, In last, Predicate predicate) {
    return first + first_set(policy, detail::tested(view(policy, first), predicate), last - first);
}
CU2CL_ALGORITHM(class In, class Predicate) In find_if_not(CU2CL_POLICY, In first, In last, Predicate predicate) {
    return first + first_set(policy, detail::tested(view(policy, first), predicate, false), last - first);
}
CU2CL_ALGORITHM(class In, class T) In find(CU2CL_POLICY, In first, In last, T value) {
    return thrust::find_if(policy, first, last, detail::equals(value));
}
CU2CL_ALGORITHM(class In, class Predicate) bool all_of(CU2CL_POLICY, In first, In last, Predicate predicate) {
    return thrust::find_if_not(policy, first, last, predicate) == last;
}
CU2CL_ALGORITHM(class In, class Predicate) bool any_of(CU2CL_POLICY, In first, In last, Predicate predicate) {
    return thrust::find_if(policy, first, last, predicate) != last;
}
CU2CL_ALGORITHM(class In, class Predicate) bool none_of(CU2CL_POLICY, In first, In last, Predicate predicate) {
    return !thrust::any_of(policy, first, last, predicate);
}

CU2CL_ALGORITHM(class A, class B, class Equal = equal_to<>)
pair<A, B> mismatch(CU2CL_POLICY, A first, A last, B second, Equal equal = {}) {
    const auto differs =
        detail::tested(detail::paired(view(policy, first), view(policy, second), equal), identity<>(), false);
    const long long place = first_set(policy, differs, last - first);
    return {first + place, second + place};
}
CU2CL_ALGORITHM(class A, class B, class Equal = equal_to<>)
bool equal(CU2CL_POLICY, A first, A last, B second, Equal equal = {}) {
    return thrust::mismatch(policy, first, last, second, equal).first == last;
}

CU2CL_ALGORITHM(class In, class Less = less<>) In is_sorted_until(CU2CL_POLICY, In first, In last, Less less = {}) {
    if (first == last) return last;
    return first + (1 + first_set(policy, detail::paired(view(policy, first + 1), view(policy, first), less),
                                  last - first - 1));
}
CU2CL_ALGORITHM(class In, class Less = less<>) bool is_sorted(CU2CL_POLICY, In first, In last, Less less = {}) {
    return thrust::is_sorted_until(policy, first, last, less) == last;
}

#define CU2CL_SEARCH(name, Result, origin, ...)                                                            \
    CU2CL_ALGORITHM(class In, class T, class Less = less<>)                                                \
    Result name(CU2CL_POLICY, In first, In last, T value, Less less = {}) {                                \
        using Items = decltype(view(policy, first));                                                       \
        return origin + answer(policy, __VA_ARGS__{view(policy, first), last - first, less}, value);       \
    }                                                                                                      \
    CU2CL_ALGORITHM(class In, class Values, class Out, class Less = less<>)                                \
    Out name(CU2CL_POLICY, In first, In last, Values values, Values values_end, Out out, Less less = {}) { \
        using Items = decltype(view(policy, first));                                                       \
        return thrust::transform(policy, values, values_end, out,                                          \
                                 __VA_ARGS__{view(policy, first), last - first, less});                    \
    }
CU2CL_SEARCH(lower_bound, In, first, detail::Bound<Items, Less, false>)
CU2CL_SEARCH(upper_bound, In, first, detail::Bound<Items, Less, true>)
CU2CL_SEARCH(binary_search, bool, 0, detail::Contains<Items, Less>)
#undef CU2CL_SEARCH

CU2CL_ALGORITHM(class In, class Out, class Op = plus<>)
Out inclusive_scan(CU2CL_POLICY, In first, In last, Out out, Op op = {}) {
    prefixes(policy, view(policy, first), last - first, op, detail::value_t<In>(), false, true, view(policy, out));
    return out + (last - first);
}
CU2CL_ALGORITHM(class In, class Out, class T, class Op)
Out inclusive_scan(CU2CL_POLICY, In first, In last, Out out, T initial, Op op) {
    using Total = detail::result_t<Op, T, detail::value_t<In>>;
    prefixes(policy, view(policy, first), last - first, op, Total(initial), true, true, view(policy, out));
    return out + (last - first);
}
CU2CL_ALGORITHM(class In, class Out, class T = detail::value_t<In>, class Op = plus<>)
Out exclusive_scan(CU2CL_POLICY, In first, In last, Out out, T initial = T(), Op op = {}) {
    prefixes(policy, view(policy, first), last - first, op, initial, true, false, view(policy, out));
    return out + (last - first);
}
CU2CL_ALGORITHM(class In, class Out, class F, class Op)
Out transform_inclusive_scan(CU2CL_POLICY, In first, In last, Out out, F f, Op op) {
    const transform_iterator<F, In> items(first, f);
    return thrust::inclusive_scan(policy, items, items + (last - first), out, op);
}
CU2CL_ALGORITHM(class In, class Out, class F, class T, class Op)
Out transform_exclusive_scan(CU2CL_POLICY, In first, In last, Out out, F f, T initial, Op op) {
    const transform_iterator<F, In> items(first, f);
    return thrust::exclusive_scan(policy, items, items + (last - first), out, initial, op);
}

CU2CL_ALGORITHM(class Keys, class In, class Out, class Equal = equal_to<>, class Op = plus<>)
Out inclusive_scan_by_key(CU2CL_POLICY, Keys first, Keys last, In in, Out out, Equal equal = {}, Op op = {}) {
    prefixes_by_key(policy, view(policy, first), equal, view(policy, in), last - first, op, detail::value_t<In>(), true,
                    view(policy, out));
    return out + (last - first);
}
CU2CL_ALGORITHM(class Keys, class In, class Out, class T = detail::value_t<In>, class Equal = equal_to<>,
                class Op = plus<>)
Out exclusive_scan_by_key(CU2CL_POLICY, Keys first, Keys last, In in, Out out, T initial = T(), Equal equal = {},
                          Op op = {}) {
    prefixes_by_key(policy, view(policy, first), equal, view(policy, in), last - first, op, initial, false,
                    view(policy, out));
    return out + (last - first);
}

CU2CL_ALGORITHM(class Keys, class In, class KeysOut, class Out, class Equal = equal_to<>,
                class Op = plus<detail::output_t<Out, In>>)
pair<KeysOut, Out> reduce_by_key(CU2CL_POLICY, Keys first, Keys last, In in, KeysOut keys_out, Out out,
                                 Equal equal = {}, Op op = {}) {
    const long long runs =
        detail::fold_by_key<detail::value_t<In>>(policy, view(policy, first), equal, view(policy, in), last - first, op,
                                                 view(policy, keys_out), view(policy, out));
    return {keys_out + runs, out + runs};
}

CU2CL_BY_ITERATORS(reduce)
CU2CL_BY_ITERATORS(transform_reduce)
CU2CL_BY_ITERATORS(inner_product)
CU2CL_BY_ITERATORS(count)
CU2CL_BY_ITERATORS(count_if)
CU2CL_BY_ITERATORS(min_element)
CU2CL_BY_ITERATORS(max_element)
CU2CL_BY_ITERATORS(minmax_element)
CU2CL_BY_ITERATORS(find)
CU2CL_BY_ITERATORS(find_if)
CU2CL_BY_ITERATORS(find_if_not)
CU2CL_BY_ITERATORS(all_of)
CU2CL_BY_ITERATORS(any_of)
CU2CL_BY_ITERATORS(none_of)
CU2CL_BY_ITERATORS(mismatch)
CU2CL_BY_ITERATORS(equal)
CU2CL_BY_ITERATORS(is_sorted)
CU2CL_BY_ITERATORS(is_sorted_until)
CU2CL_BY_ITERATORS(lower_bound)
CU2CL_BY_ITERATORS(upper_bound)
CU2CL_BY_ITERATORS(binary_search)
CU2CL_BY_ITERATORS(inclusive_scan)
CU2CL_BY_ITERATORS(exclusive_scan)
CU2CL_BY_ITERATORS(transform_inclusive_scan)
CU2CL_BY_ITERATORS(transform_exclusive_scan)
CU2CL_BY_ITERATORS(inclusive_scan_by_key)
CU2CL_BY_ITERATORS(exclusive_scan_by_key)
CU2CL_BY_ITERATORS(reduce_by_key)

}  // namespace thrust
