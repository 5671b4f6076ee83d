// Thrust's algorithms that treat each item by itself.
#pragma once

#include "thrust_functional.h"
#include "thrust_iterators.h"
#include "thrust_systems.h"

namespace cu2cl::parallel {

template <class In, class F>
struct Visit {
    In in;
    F f;
    CU2CL_HD void operator()(Index i) {
        auto&& item = in[i];
        f(item);
    }
};

template <class In, class Flags, class Out>
struct CopyWhere {
    In in;
    Flags flags;
    Out out;
    CU2CL_HD void operator()(Index i) {
        if (flags[i]) out[i] = in[i];
    }
};

template <bool OnDevice, class In, class Flags, class Out>
CU2CL_HD void assign_where(Policy<OnDevice> policy, In in, Flags flags, Index count, Out out) {
    each(policy, count, CopyWhere<In, Flags, Out>{in, flags, out});
}

template <class T, class A, class B>
struct Exchange {
    A a;
    B b;
    CU2CL_HD void operator()(Index i) {
        const T first = a[i];
        a[i] = b[i];
        b[i] = first;
    }
};

template <class T>
struct Steps {
    T first, step;
    CU2CL_HD T operator[](Index i) const { return T(first + step * T(i)); }
};

template <class F>
struct Generated {
    F f;
    CU2CL_HD auto operator[](Index) { return f(); }
};

template <class T>
struct Equals {
    T value;
    template <class U>
    CU2CL_HD bool operator()(const U& item) const {
        return item == value;
    }
};

template <class T>
CU2CL_HD auto equals(T value) {
    return Equals<std::decay_t<decltype(plain(value))>>{plain(value)};
}

template <class T>
CU2CL_HD auto repeated(T value) {
    return Repeated<std::decay_t<decltype(plain(value))>>{plain(value)};
}

/// Copies between the host and the device, through an array on either side where an iterator is not one.
template <class In, class Out>
Out copy_across(In first, In last, Out out) {
    using T = value_t<In>;
    const Index count = std::distance(first, last);
    if (count <= 0) return out;
    if constexpr (side_of<In> == Side::host) {
        using Target = std::conditional_t<std::is_pointer_v<unwrapped_t<Out>>, value_t<Out>, T>;
        if constexpr (!std::is_pointer_v<In> || !std::is_same_v<T, Target>) {
            const std::unique_ptr<void, void (*)(void*)> memory(::operator new(count * sizeof(Target)),
                                                                ::operator delete);
            Target* array = static_cast<Target*>(memory.get());
            std::uninitialized_copy(first, last, array);
            return copy_across(array, array + count, out);
        } else if constexpr (std::is_pointer_v<unwrapped_t<Out>>) {
            check(cudaMemcpy(unwrap(out), first, count * sizeof(T), cudaMemcpyDefault));
        } else {
            run(Kernels(), [&](Queue& queue) {
                T* array = queue.take<T>(count);
                queue.copy(array, first, count * sizeof(T));
                enqueue_copy(queue, array, count, unwrap(out));
            });
        }
        return out + count;
    } else if constexpr (!std::is_same_v<Out, T*>) {
        const std::unique_ptr<void, void (*)(void*)> memory(::operator new(count * sizeof(T)), ::operator delete);
        T* array = static_cast<T*>(memory.get());
        return std::copy(array, copy_across(first, last, array), out);
    } else if constexpr (std::is_pointer_v<unwrapped_t<In>>) {
        check(cudaMemcpy(out, unwrap(first), count * sizeof(T), cudaMemcpyDefault));
        return out + count;
    } else {
        run(Kernels(), [&](Queue& queue) {
            T* array = queue.take<T>(count);
            enqueue_copy(queue, unwrap(first), count, array);
            queue.copy(out, array, count * sizeof(T));
        });
        return out + count;
    }
}

}  // namespace cu2cl::parallel

namespace thrust {

namespace detail = cu2cl::parallel;

CU2CL_ALGORITHM(class In, class F) In for_each_n(CU2CL_POLICY, In first, long long count, F f) {
    each(policy, count, detail::Visit<decltype(view(policy, first)), F>{view(policy, first), f});
    return first + count;
}
CU2CL_ALGORITHM(class In, class F) In for_each(CU2CL_POLICY, In first, In last, F f) {
    return thrust::for_each_n(policy, first, last - first, f);
}

CU2CL_ALGORITHM(class In, class Out) Out copy(CU2CL_POLICY, In first, In last, Out out) {
    if constexpr (OnDevice) {
        assign(policy, view(policy, first), last - first, view(policy, out));
        return out + (last - first);
    } else {
        for (; first != last; ++first, ++out) *out = *first;
        return out;
    }
}

template <class In, class Out>
CU2CL_HD Out copy(In first, In last, Out out) {
    constexpr detail::Side side = detail::common_side<In, Out>;
    if constexpr (side == detail::Side::device &&
                  (detail::side_of<In> == detail::Side::host || detail::side_of<Out> == detail::Side::host)) {
        return detail::copy_across(first, last, out);
    } else {
        return thrust::copy(detail::Policy<side != detail::Side::host>(), first, last, out);
    }
}

CU2CL_ALGORITHM(class In, class Out) Out copy_n(CU2CL_POLICY, In first, long long count, Out out) {
    return thrust::copy(policy, first, first + count, out);
}

template <class In, class Out>
CU2CL_HD Out copy_n(In first, long long count, Out out) {
    return thrust::copy(first, first + count, out);
}

CU2CL_ALGORITHM(class Out, class T) Out fill_n(CU2CL_POLICY, Out first, long long count, T value) {
    assign(policy, detail::repeated(value), count, view(policy, first));
    return first + count;
}
CU2CL_ALGORITHM(class Out, class T) void fill(CU2CL_POLICY, Out first, Out last, T value) {
    thrust::fill_n(policy, first, last - first, value);
}

CU2CL_ALGORITHM(class Out, class F) Out generate_n(CU2CL_POLICY, Out first, long long count, F f) {
    assign(policy, detail::Generated<F>{f}, count, view(policy, first));
    return first + count;
}
CU2CL_ALGORITHM(class Out, class F) void generate(CU2CL_POLICY, Out first, Out last, F f) {
    thrust::generate_n(policy, first, last - first, f);
}

CU2CL_ALGORITHM(class Out, class T = detail::value_t<Out>)
void sequence(CU2CL_POLICY, Out first, Out last, T initial = T(0), T step = T(1)) {
    assign(policy, detail::Steps<T>{initial, step}, last - first, view(policy, first));
}

CU2CL_ALGORITHM(class Out, class F) void tabulate(CU2CL_POLICY, Out first, Out last, F f) {
    assign(policy, detail::mapped(counting_iterator<std::ptrdiff_t>(), f), last - first, view(policy, first));
}

CU2CL_ALGORITHM(class In, class Out, class F) Out transform(CU2CL_POLICY, In first, In last, Out out, F f) {
    assign(policy, detail::mapped(view(policy, first), f), last - first, view(policy, out));
    return out + (last - first);
}
CU2CL_ALGORITHM(class A, class B, class Out, class F)
Out transform(CU2CL_POLICY, A first, A last, B second, Out out, F f) {
    assign(policy, detail::paired(view(policy, first), view(policy, second), f), last - first, view(policy, out));
    return out + (last - first);
}

CU2CL_ALGORITHM(class In, class Stencil, class Out, class F, class Predicate)
Out transform_if(CU2CL_POLICY, In first, In last, Stencil stencil, Out out, F f, Predicate predicate) {
    assign_where(policy, detail::mapped(view(policy, first), f), detail::tested(view(policy, stencil), predicate),
                 last - first, view(policy, out));
    return out + (last - first);
}
CU2CL_ALGORITHM(class In, class Out, class F, class Predicate)
Out transform_if(CU2CL_POLICY, In first, In last, Out out, F f, Predicate predicate) {
    return thrust::transform_if(policy, first, last, first, out, f, predicate);
}
CU2CL_ALGORITHM(class A, class B, class Stencil, class Out, class F, class Predicate)
Out transform_if(CU2CL_POLICY, A first, A last, B second, Stencil stencil, Out out, F f, Predicate predicate) {
    assign_where(policy, detail::paired(view(policy, first), view(policy, second), f),
                 detail::tested(view(policy, stencil), predicate), last - first, view(policy, out));
    return out + (last - first);
}

CU2CL_ALGORITHM(class Items, class Stencil, class Predicate, class T)
void replace_if(CU2CL_POLICY, Items first, Items last, Stencil stencil, Predicate predicate, T value) {
    assign_where(policy, detail::repeated(value), detail::tested(view(policy, stencil), predicate), last - first,
                 view(policy, first));
}
CU2CL_ALGORITHM(class Items, class Predicate, class T)
void replace_if(CU2CL_POLICY, Items first, Items last, Predicate predicate, T value) {
    thrust::replace_if(policy, first, last, first, predicate, value);
}
CU2CL_ALGORITHM(class Items, class T) void replace(CU2CL_POLICY, Items first, Items last, T old, T value) {
    thrust::replace_if(policy, first, last, detail::equals(old), value);
}

CU2CL_ALGORITHM(class Map, class In, class Out) Out gather(CU2CL_POLICY, Map first, Map last, In in, Out out) {
    return thrust::copy_n(policy, permutation_iterator<In, Map>(in, first), last - first, out);
}
CU2CL_ALGORITHM(class In, class Map, class Out) void scatter(CU2CL_POLICY, In first, In last, Map map, Out out) {
    thrust::copy(policy, first, last, permutation_iterator<Out, Map>(out, map));
}
CU2CL_ALGORITHM(class In, class Map, class Stencil, class Out, class Predicate = identity<>)
void scatter_if(CU2CL_POLICY, In first, In last, Map map, Stencil stencil, Out out, Predicate predicate = {}) {
    assign_where(policy, view(policy, first), detail::tested(view(policy, stencil), predicate), last - first,
                 view(policy, permutation_iterator<Out, Map>(out, map)));
}

CU2CL_ALGORITHM(class A, class B) B swap_ranges(CU2CL_POLICY, A first, A last, B second) {
    using Exchange =
        detail::Exchange<detail::value_t<A>, decltype(view(policy, first)), decltype(view(policy, second))>;
    each(policy, last - first, Exchange{view(policy, first), view(policy, second)});
    return second + (last - first);
}
CU2CL_ALGORITHM(class Items) void reverse(CU2CL_POLICY, Items first, Items last) {
    thrust::swap_ranges(policy, first, first + (last - first) / 2, reverse_iterator<Items>(last));
}
CU2CL_ALGORITHM(class In, class Out) Out reverse_copy(CU2CL_POLICY, In first, In last, Out out) {
    return thrust::copy_n(policy, reverse_iterator<In>(last), last - first, out);
}

CU2CL_BY_ITERATORS(for_each)
CU2CL_BY_ITERATORS(for_each_n)
CU2CL_BY_ITERATORS(fill)
CU2CL_BY_ITERATORS(fill_n)
CU2CL_BY_ITERATORS(generate)
CU2CL_BY_ITERATORS(generate_n)
CU2CL_BY_ITERATORS(sequence)
CU2CL_BY_ITERATORS(tabulate)
CU2CL_BY_ITERATORS(transform)
CU2CL_BY_ITERATORS(transform_if)
CU2CL_BY_ITERATORS(replace)
CU2CL_BY_ITERATORS(replace_if)
CU2CL_BY_ITERATORS(gather)
CU2CL_BY_ITERATORS(scatter)
CU2CL_BY_ITERATORS(scatter_if)
CU2CL_BY_ITERATORS(swap_ranges)
CU2CL_BY_ITERATORS(reverse)
CU2CL_BY_ITERATORS(reverse_copy)

}  // namespace thrust
