// Thrust's algorithms that sort, select and partition.
#pragma once

#include "thrust_vector.h"

namespace cu2cl::parallel {

/// A copy of some items, for an algorithm that overwrites them.
template <bool OnDevice, class In>
Vector<value_t<In>, OnDevice> copy_of(Policy<OnDevice> policy, In first, In last) {
    Vector<value_t<In>, OnDevice> copy(last - first);
    thrust::copy(policy, first, last, copy.begin());
    return copy;
}

/// Lets the copy's memory go only when the stream has finished with it.
template <bool OnDevice>
Policy<OnDevice> waiting(Policy<OnDevice> policy) {
    if constexpr (OnDevice) policy.waits = true;
    return policy;
}

}  // namespace cu2cl::parallel

namespace thrust {

CU2CL_ALGORITHM(class Keys, class Values, class Less = less<>)
void stable_sort_by_key(CU2CL_POLICY, Keys first, Keys last, Values values, Less less = {}) {
    order(policy, view(policy, first), view(policy, values), last - first, less);
}
CU2CL_ALGORITHM(class Keys, class Values, class Less = less<>)
void sort_by_key(CU2CL_POLICY, Keys first, Keys last, Values values, Less less = {}) {
    thrust::stable_sort_by_key(policy, first, last, values, less);
}
CU2CL_ALGORITHM(class Keys, class Less = less<>) void stable_sort(CU2CL_POLICY, Keys first, Keys last, Less less = {}) {
    thrust::stable_sort_by_key(policy, first, last, detail::no_values(), less);
}
CU2CL_ALGORITHM(class Keys, class Less = less<>) void sort(CU2CL_POLICY, Keys first, Keys last, Less less = {}) {
    thrust::stable_sort(policy, first, last, less);
}

CU2CL_ALGORITHM(class In, class Stencil, class Out, class Predicate)
Out copy_if(CU2CL_POLICY, In first, In last, Stencil stencil, Out out, Predicate predicate) {
    return out + compact(policy, view(policy, first), detail::tested(view(policy, stencil), predicate), last - first,
                         view(policy, out));
}
CU2CL_ALGORITHM(class In, class Out, class Predicate)
Out copy_if(CU2CL_POLICY, In first, In last, Out out, Predicate predicate) {
    return thrust::copy_if(policy, first, last, first, out, predicate);
}
CU2CL_ALGORITHM(class In, class Stencil, class Out, class Predicate)
Out remove_copy_if(CU2CL_POLICY, In first, In last, Stencil stencil, Out out, Predicate predicate) {
    return out + compact(policy, view(policy, first), detail::tested(view(policy, stencil), predicate, false),
                         last - first, view(policy, out));
}
CU2CL_ALGORITHM(class In, class Out, class Predicate)
Out remove_copy_if(CU2CL_POLICY, In first, In last, Out out, Predicate predicate) {
    return thrust::remove_copy_if(policy, first, last, first, out, predicate);
}
CU2CL_ALGORITHM(class In, class Out, class T) Out remove_copy(CU2CL_POLICY, In first, In last, Out out, T value) {
    return thrust::remove_copy_if(policy, first, last, out, detail::equals(value));
}
CU2CL_ALGORITHM(class Items, class Stencil, class Predicate)
Items remove_if(CU2CL_POLICY, Items first, Items last, Stencil stencil, Predicate predicate) {
    return thrust::remove_copy_if(policy, first, last, stencil, first, predicate);
}
CU2CL_ALGORITHM(class Items, class Predicate)
Items remove_if(CU2CL_POLICY, Items first, Items last, Predicate predicate) {
    return thrust::remove_copy_if(policy, first, last, first, predicate);
}
CU2CL_ALGORITHM(class Items, class T) Items remove(CU2CL_POLICY, Items first, Items last, T value) {
    return thrust::remove_copy(policy, first, last, first, value);
}

CU2CL_ALGORITHM(class In, class Out, class Equal = equal_to<>)
Out unique_copy(CU2CL_POLICY, In first, In last, Out out, Equal equal = {}) {
    return out + compact(policy, view(policy, first), detail::heads_of(view(policy, first), equal), last - first,
                         view(policy, out));
}
CU2CL_ALGORITHM(class Items, class Equal = equal_to<>)
Items unique(CU2CL_POLICY, Items first, Items last, Equal equal = {}) {
    return thrust::unique_copy(policy, first, last, first, equal);
}
CU2CL_ALGORITHM(class In, class Equal = equal_to<>)
std::ptrdiff_t unique_count(CU2CL_POLICY, In first, In last, Equal equal = {}) {
    return fold(policy, detail::heads_of(view(policy, first), equal), last - first, plus<long long>(), 0ll);
}
CU2CL_ALGORITHM(class Keys, class In, class KeysOut, class Out, class Equal = equal_to<>)
pair<KeysOut, Out> unique_by_key_copy(CU2CL_POLICY, Keys first, Keys last, In in, KeysOut keys_out, Out out,
                                      Equal equal = {}) {
    // The values go first, since their flags come from the keys.
    const long long kept = compact(policy, view(policy, in), detail::heads_of(view(policy, first), equal), last - first,
                                   view(policy, out));
    return {thrust::unique_copy(policy, first, last, keys_out, equal), out + kept};
}
CU2CL_ALGORITHM(class Keys, class Values, class Equal = equal_to<>)
pair<Keys, Values> unique_by_key(CU2CL_POLICY, Keys first, Keys last, Values values, Equal equal = {}) {
    return thrust::unique_by_key_copy(policy, first, last, values, first, values, equal);
}

CU2CL_ALGORITHM(class In, class Chosen, class Others, class Predicate)
pair<Chosen, Others> partition_copy(CU2CL_POLICY, In first, In last, Chosen chosen, Others others,
                                    Predicate predicate) {
    return {thrust::copy_if(policy, first, last, chosen, predicate),
            thrust::remove_copy_if(policy, first, last, others, predicate)};
}

template <bool OnDevice, class Items, class Predicate>
Items stable_partition(CU2CL_POLICY, Items first, Items last, Predicate predicate) {
    auto copy = copy_of(policy, first, last);
    const Items middle = thrust::copy_if(policy, copy.begin(), copy.end(), first, predicate);
    thrust::remove_copy_if(policy, copy.begin(), copy.end(), middle, predicate);
    return middle;
}

template <bool OnDevice, class Items, class Predicate>
Items partition(CU2CL_POLICY, Items first, Items last, Predicate predicate) {
    return thrust::stable_partition(policy, first, last, predicate);
}

template <bool OnDevice, class In, class Out, class Op = minus<detail::value_t<In>>>
Out adjacent_difference(CU2CL_POLICY, In first, In last, Out out, Op op = {}) {
    if (first == last) return out;
    auto copy = copy_of(policy, first, last);
    thrust::copy_n(policy, copy.begin(), 1, out);
    return thrust::transform(waiting(policy), copy.begin() + 1, copy.end(), copy.begin(), out + 1, op);
}

/// A stable sort of one range after the other is their merge.
template <bool OnDevice, class A, class B, class Out, class Less = less<>>
Out merge(CU2CL_POLICY, A first, A last, B second, B second_end, Out out, Less less = {}) {
    detail::Vector<detail::value_t<A>, OnDevice> both((last - first) + (second_end - second));
    thrust::copy(policy, second, second_end, thrust::copy(policy, first, last, both.begin()));
    thrust::stable_sort(policy, both.begin(), both.end(), less);
    return thrust::copy(waiting(policy), both.begin(), both.end(), out);
}

CU2CL_BY_ITERATORS(sort)
CU2CL_BY_ITERATORS(stable_sort)
CU2CL_BY_ITERATORS(sort_by_key)
CU2CL_BY_ITERATORS(stable_sort_by_key)
CU2CL_BY_ITERATORS(copy_if)
CU2CL_BY_ITERATORS(remove)
CU2CL_BY_ITERATORS(remove_if)
CU2CL_BY_ITERATORS(remove_copy)
CU2CL_BY_ITERATORS(remove_copy_if)
CU2CL_BY_ITERATORS(unique)
CU2CL_BY_ITERATORS(unique_copy)
CU2CL_BY_ITERATORS(unique_count)
CU2CL_BY_ITERATORS(unique_by_key)
CU2CL_BY_ITERATORS(unique_by_key_copy)
CU2CL_BY_ITERATORS(partition)
CU2CL_BY_ITERATORS(stable_partition)
CU2CL_BY_ITERATORS(partition_copy)
CU2CL_BY_ITERATORS(adjacent_difference)
CU2CL_BY_ITERATORS(merge)

}  // namespace thrust
