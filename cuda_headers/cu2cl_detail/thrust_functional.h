// Thrust's function objects, and the placeholders that make them from expressions such as `2 * _1 + _2`.
#pragma once

#include "thrust_pointer.h"
#include "thrust_tuple.h"

namespace cu2cl::parallel {

template <std::size_t I>
struct Argument {
    using thrust_expression = void;
    template <class First, class... Rest>
    CU2CL_HD auto operator()(const First& first, const Rest&... rest) const {
        if constexpr (I == 0) {
            return parallel::plain(first);
        } else {
            return Argument<I - 1>()(rest...);
        }
    }
};

template <class T, class = void>
constexpr bool is_expression = false;
template <class T>
constexpr bool is_expression<T, typename T::thrust_expression> = true;

template <class Operand, class... Arguments>
CU2CL_HD auto evaluate(const Operand& operand, const Arguments&... arguments) {
    if constexpr (is_expression<Operand>) {
        return operand(arguments...);
    } else {
        return operand;
    }
}

#define CU2CL_UNARY(Name, symbol)                                       \
    template <class A>                                                  \
    struct Name {                                                       \
        using thrust_expression = void;                                 \
        A a;                                                            \
        template <class... Arguments>                                   \
        CU2CL_HD auto operator()(const Arguments&... arguments) const { \
            return symbol a(arguments...);                              \
        }                                                               \
    };                                                                  \
    template <class A, class = typename A::thrust_expression>           \
    CU2CL_HD Name<A> operator symbol(A a) {                             \
        return {a};                                                     \
    }
#define CU2CL_BINARY(Name, symbol)                                                                 \
    template <class A, class B>                                                                    \
    struct Name {                                                                                  \
        using thrust_expression = void;                                                            \
        A a;                                                                                       \
        B b;                                                                                       \
        template <class... Arguments>                                                              \
        CU2CL_HD auto operator()(const Arguments&... arguments) const {                            \
            return parallel::evaluate(a, arguments...) symbol parallel::evaluate(b, arguments...); \
        }                                                                                          \
    };                                                                                             \
    template <class A, class B, std::enable_if_t<is_expression<A> || is_expression<B>, int> = 0>   \
    CU2CL_HD Name<A, B> operator symbol(const A& a, const B& b) {                                  \
        return {a, b};                                                                             \
    }
CU2CL_UNARY(Negated, -)
CU2CL_UNARY(Not, !)
CU2CL_UNARY(Complement, ~)
CU2CL_BINARY(Plus, +)
CU2CL_BINARY(Minus, -)
CU2CL_BINARY(Times, *)
CU2CL_BINARY(Divided, /)
CU2CL_BINARY(Remainder, %)
CU2CL_BINARY(BitAnd, &)
CU2CL_BINARY(BitOr, |)
CU2CL_BINARY(BitXor, ^)
CU2CL_BINARY(ShiftedLeft, <<)
CU2CL_BINARY(ShiftedRight, >>)
CU2CL_BINARY(Both, &&)
CU2CL_BINARY(Either, ||)
CU2CL_BINARY(IsEqual, ==)
CU2CL_BINARY(IsUnequal, !=)
CU2CL_BINARY(IsLess, <)
CU2CL_BINARY(IsAtMost, <=)
CU2CL_BINARY(IsGreater, >)
CU2CL_BINARY(IsAtLeast, >=)
#undef CU2CL_BINARY
#undef CU2CL_UNARY

}  // namespace cu2cl::parallel

namespace thrust {

using ::cuda::maximum;
using ::cuda::minimum;
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::divides;
using std::equal_to;
using std::greater;
using std::greater_equal;
using std::less;
using std::less_equal;
using std::logical_and;
using std::logical_not;
using std::logical_or;
using std::minus;
using std::modulus;
using std::multiplies;
using std::negate;
using std::not_equal_to;
using std::plus;

template <class Argument, class Result>
struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};

template <class First, class Second, class Result>
struct binary_function {
    using first_argument_type = First;
    using second_argument_type = Second;
    using result_type = Result;
};

template <class T = void>
struct identity {
    template <class U>
    CU2CL_HD std::conditional_t<std::is_void_v<T>, U, T> operator()(const U& value) const {
        return value;
    }
};

template <class T = void>
struct square {
    template <class U>
    CU2CL_HD auto operator()(const U& value) const {
        const auto x = identity<T>()(value);
        return identity<T>()(x * x);
    }
};

template <class F>
struct zip_function {
    mutable F f;

    CU2CL_HD zip_function(F function = F()) : f(function) {}
    template <class Tuple>
    CU2CL_HD decltype(auto) operator()(Tuple&& all) const {
        return spread(all, std::make_index_sequence<std::tuple_size_v<std::decay_t<Tuple>>>());
    }

private:
    template <class Tuple, std::size_t... I>
    CU2CL_HD decltype(auto) spread(Tuple& all, std::index_sequence<I...>) const {
        return f(thrust::get<I>(all)...);
    }
};

template <class F>
CU2CL_HD zip_function<F> make_zip_function(F f) {
    return f;
}

template <class Predicate>
CU2CL_HD cu2cl::parallel::Holds<Predicate> not_fn(Predicate predicate) {
    return {predicate, false};
}

template <class T>
CU2CL_HD T(min)(const T& a, const T& b) {
    return b < a ? b : a;
}

template <class T>
CU2CL_HD T(max)(const T& a, const T& b) {
    return a < b ? b : a;
}

/// Less special than std::swap, which the standard library finds beside it for Thrust's types.
template <class A, class B>
CU2CL_HD void swap(A& a, B& b) {
    auto first = cu2cl::parallel::plain(a);
    a = b;
    b = first;
}

template <class T>
CU2CL_HD void swap(device_reference<T>&& a, device_reference<T>&& b) {
    thrust::swap(a, b);
}

namespace placeholders {

constexpr cu2cl::parallel::Argument<0> _1;
constexpr cu2cl::parallel::Argument<1> _2;

}  // namespace placeholders

}  // namespace thrust
