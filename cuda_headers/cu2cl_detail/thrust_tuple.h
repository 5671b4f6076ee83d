// thrust::tuple and thrust::pair. Unlike std's, they are laid out in order and can be assigned to in a kernel.
#pragma once

#include <tuple>

#include "std_names.h"

namespace cu2cl::parallel {

template <std::size_t I, class T>
struct Element {
    T value;
};

/// Assigning to it writes to what it refers to.
template <std::size_t I, class T>
struct Element<I, T&> {
    T& value;

    CU2CL_HD constexpr Element(T& target) : value(target) {}
    Element(const Element&) = default;
    CU2CL_HD void operator=(const Element& other) { value = other.value; }
};

template <class Order, class... Ts>
struct Elements;
template <std::size_t... I, class... Ts>
struct Elements<std::index_sequence<I...>, Ts...> : Element<I, Ts>... {};

template <std::size_t I, class T>
CU2CL_HD constexpr T& element_of(Element<I, T>& element) {
    return element.value;
}

template <std::size_t I, class T>
CU2CL_HD constexpr const T& element_of(const Element<I, T>& element) {
    return element.value;
}

}  // namespace cu2cl::parallel

namespace thrust {

using std::tuple_element;
using std::tuple_element_t;
using std::tuple_size;

template <class... Ts>
class tuple {
    using Order = std::index_sequence_for<Ts...>;

public:
    CU2CL_HD constexpr tuple() : elements_{} {}
    CU2CL_HD constexpr tuple(const Ts&... values) : elements_{{values}...} {}

    template <class... Us, std::enable_if_t<(std::is_convertible_v<const Us&, Ts> && ...), int> = 0>
    CU2CL_HD constexpr tuple(const tuple<Us...>& other) : tuple(other, Order()) {}

    template <class... Us>
    CU2CL_HD tuple& operator=(const tuple<Us...>& other) {
        assign(other, Order());
        return *this;
    }

    template <std::size_t I>
    CU2CL_HD constexpr auto& get() {
        return cu2cl::parallel::element_of<I>(elements_);
    }

    template <std::size_t I>
    CU2CL_HD constexpr auto& get() const {
        return cu2cl::parallel::element_of<I>(elements_);
    }

private:
    template <class Other, std::size_t... I>
    CU2CL_HD constexpr tuple(const Other& other, std::index_sequence<I...>)
        : elements_{{static_cast<Ts>(other.template get<I>())}...} {}

    template <class Other, std::size_t... I>
    CU2CL_HD void assign(const Other& other, std::index_sequence<I...>) {
        ((void)(get<I>() = other.template get<I>()), ...);
    }

    cu2cl::parallel::Elements<Order, Ts...> elements_;
};

template <std::size_t I, class... Ts>
CU2CL_HD constexpr auto& get(tuple<Ts...>& all) {
    return all.template get<I>();
}

template <std::size_t I, class... Ts>
CU2CL_HD constexpr auto& get(const tuple<Ts...>& all) {
    return all.template get<I>();
}

template <class... Ts>
CU2CL_HD constexpr tuple<Ts...> make_tuple(Ts... values) {
    return {values...};
}

template <class... Ts>
CU2CL_HD constexpr tuple<Ts&...> tie(Ts&... targets) {
    return {targets...};
}

template <class A, class B>
struct pair {
    using first_type = A;
    using second_type = B;
    A first;
    B second;

    CU2CL_HD constexpr pair() : first(), second() {}
    CU2CL_HD constexpr pair(const A& a, const B& b) : first(a), second(b) {}
    template <class C, class D>
    CU2CL_HD constexpr pair(const pair<C, D>& other) : first(other.first), second(other.second) {}
    template <class C, class D>
    CU2CL_HD constexpr pair(const std::pair<C, D>& other) : first(other.first), second(other.second) {}
};

template <class A, class B>
CU2CL_HD constexpr pair<A, B> make_pair(A a, B b) {
    return {a, b};
}

}  // namespace thrust

namespace cu2cl::parallel {

template <std::size_t I, class... Ts, class Other>
CU2CL_HD constexpr bool is_equal_from(const thrust::tuple<Ts...>& a, const Other& b) {
    if constexpr (I == sizeof...(Ts)) {
        return true;
    } else {
        return thrust::get<I>(a) == thrust::get<I>(b) && is_equal_from<I + 1>(a, b);
    }
}

template <std::size_t I, class... Ts, class Other>
CU2CL_HD constexpr bool is_less_from(const thrust::tuple<Ts...>& a, const Other& b) {
    if constexpr (I == sizeof...(Ts)) {
        return false;
    } else {
        return thrust::get<I>(a) < thrust::get<I>(b) ||
               (!(thrust::get<I>(b) < thrust::get<I>(a)) && is_less_from<I + 1>(a, b));
    }
}

}  // namespace cu2cl::parallel

namespace thrust {

#define CU2CL_COMPARISON(symbol, of_tuples, of_pairs)                                       \
    template <class... Ts, class... Us>                                                     \
    CU2CL_HD constexpr bool operator symbol(const tuple<Ts...>& a, const tuple<Us...>& b) { \
        return of_tuples;                                                                   \
    }                                                                                       \
    template <class A, class B>                                                             \
    CU2CL_HD constexpr bool operator symbol(const pair<A, B>& a, const pair<A, B>& b) {     \
        return of_pairs;                                                                    \
    }
CU2CL_COMPARISON(==, cu2cl::parallel::is_equal_from<0>(a, b), a.first == b.first && a.second == b.second)
CU2CL_COMPARISON(<, cu2cl::parallel::is_less_from<0>(a, b),
                 a.first < b.first || (!(b.first < a.first) && a.second < b.second))
CU2CL_COMPARISON(!=, !(a == b), !(a == b))
CU2CL_COMPARISON(>, b < a, b < a)
CU2CL_COMPARISON(<=, !(b < a), !(b < a))
CU2CL_COMPARISON(>=, !(a < b), !(a < b))
#undef CU2CL_COMPARISON

}  // namespace thrust

template <class... Ts>
struct std::tuple_size<thrust::tuple<Ts...>> : std::integral_constant<std::size_t, sizeof...(Ts)> {};
template <std::size_t I, class... Ts>
struct std::tuple_element<I, thrust::tuple<Ts...>> : std::tuple_element<I, std::tuple<Ts...>> {};

namespace cuda::std {

using thrust::get;
using thrust::make_pair;
using thrust::make_tuple;
using thrust::pair;
using thrust::tie;
using thrust::tuple;

}  // namespace cuda::std
