// Thrust's iterators that compute their items, or rearrange those of others.
#pragma once

#include "thrust_pointer.h"
#include "thrust_tuple.h"

namespace cu2cl::parallel {

template <class Iterator>
using reference_t = decltype(std::declval<const Iterator&>()[0]);

/// The members of an iterator that moves by moving its `base_`.
#define CU2CL_MOVES_WITH_BASE(Name)                                                            \
    CU2CL_HD decltype(auto) operator*() const { return (*this)[0]; }                           \
    CU2CL_HD auto base() const { return base_; }                                               \
    CU2CL_HD std::ptrdiff_t operator-(const Name& other) const { return base_ - other.base_; } \
    CU2CL_HD Name& operator+=(std::ptrdiff_t n) {                                              \
        base_ += n;                                                                            \
        return *this;                                                                          \
    }

template <class F, class T>
struct TransformingReference {
    F f;
    T target;

    template <class U>
    CU2CL_HD void operator=(const U& value) {
        target[0] = f(value);
    }
};

}  // namespace cu2cl::parallel

namespace thrust {

using std::advance;
using std::distance;
using std::iterator_traits;
using std::next;
using std::prev;

struct use_default {};

template <class Iterator>
struct iterator_value {
    using type = cu2cl::parallel::value_t<Iterator>;
};

template <class Iterator>
struct iterator_difference {
    using type = typename std::iterator_traits<Iterator>::difference_type;
};

template <class T>
class counting_iterator : public cu2cl::parallel::IteratorTypes<T, T, cu2cl::parallel::Side::anywhere> {
    T base_;

public:
    CU2CL_HD explicit counting_iterator(T first = T()) : base_(first) {}
    CU2CL_HD T operator[](std::ptrdiff_t i) const { return T(base_ + T(i)); }
    CU2CL_HD T operator*() const { return base_; }
    CU2CL_HD T base() const { return base_; }
    CU2CL_HD std::ptrdiff_t operator-(const counting_iterator& other) const {
        return std::ptrdiff_t(base_) - std::ptrdiff_t(other.base_);
    }
    CU2CL_HD counting_iterator& operator+=(std::ptrdiff_t n) {
        base_ = (*this)[n];
        return *this;
    }
};

template <class T>
class constant_iterator : public cu2cl::parallel::IteratorTypes<T, T, cu2cl::parallel::Side::anywhere> {
    std::ptrdiff_t base_;
    T value_;

public:
    CU2CL_HD constant_iterator(T value = T(), std::ptrdiff_t index = 0) : base_(index), value_(value) {}
    CU2CL_HD T operator[](std::ptrdiff_t) const { return value_; }
    CU2CL_MOVES_WITH_BASE(constant_iterator)
};

template <class = use_default>
class discard_iterator : public cu2cl::parallel::IteratorTypes<cu2cl::parallel::Nowhere, cu2cl::parallel::Nowhere,
                                                               cu2cl::parallel::Side::anywhere> {
    std::ptrdiff_t base_;

public:
    CU2CL_HD discard_iterator(std::ptrdiff_t index = 0) : base_(index) {}
    CU2CL_HD cu2cl::parallel::Nowhere operator[](std::ptrdiff_t) const { return {}; }
    CU2CL_MOVES_WITH_BASE(discard_iterator)
};

template <class F, class Base, class Reference = use_default, class Value = use_default>
class transform_iterator : public cu2cl::parallel::IteratorTypes<void, void, cu2cl::parallel::side_of<Base>> {
    using Unwrapped = cu2cl::parallel::unwrapped_t<Base>;
    using Result = std::invoke_result_t<F&, cu2cl::parallel::reference_t<Unwrapped>>;
    using Declared = std::conditional_t<std::is_same_v<Reference, use_default>, Result, Reference>;
    static constexpr bool has_real_references =
        std::is_same_v<Base, Unwrapped> && std::is_reference_v<cu2cl::parallel::reference_t<Base>>;
    Base base_;
    mutable F f_;

public:
    using value_type = std::conditional_t<std::is_same_v<Value, use_default>, std::decay_t<Declared>, Value>;
    /// A reference into a temporary item would dangle.
    using reference = std::conditional_t<has_real_references, Declared, value_type>;

    transform_iterator() = default;
    CU2CL_HD explicit transform_iterator(Base base) : base_(base), f_() {}
    CU2CL_HD transform_iterator(Base base, F f) : base_(base), f_(f) {}
    CU2CL_HD reference operator[](std::ptrdiff_t i) const {
        if constexpr (std::is_same_v<Base, Unwrapped>) {
            return f_(base_[i]);
        } else {
            cu2cl::parallel::value_t<Base> item = base_[i];
            return f_(item);
        }
    }
    CU2CL_HD F functor() const { return f_; }
    CU2CL_HD transform_iterator<F, Unwrapped, Reference, Value> unwrapped() const {
        return {cu2cl::parallel::unwrap(base_), f_};
    }
    CU2CL_MOVES_WITH_BASE(transform_iterator)
};

template <class F, class Base>
class transform_output_iterator : public cu2cl::parallel::IteratorTypes<void, void, cu2cl::parallel::side_of<Base>> {
    Base base_;
    F f_;

public:
    CU2CL_HD transform_output_iterator(Base base, F f) : base_(base), f_(f) {}
    CU2CL_HD cu2cl::parallel::TransformingReference<F, Base> operator[](std::ptrdiff_t i) const {
        return {f_, base_ + i};
    }
    CU2CL_HD transform_output_iterator<F, cu2cl::parallel::unwrapped_t<Base>> unwrapped() const {
        return {cu2cl::parallel::unwrap(base_), f_};
    }
    CU2CL_MOVES_WITH_BASE(transform_output_iterator)
};

template <class Items, class Base>
class permutation_iterator
    : public cu2cl::parallel::IteratorTypes<cu2cl::parallel::value_t<Items>, cu2cl::parallel::reference_t<Items>,
                                            cu2cl::parallel::common_side<Items, Base>> {
    Base base_;
    Items items_;

public:
    permutation_iterator() = default;
    CU2CL_HD permutation_iterator(Items items, Base indices) : base_(indices), items_(items) {}
    CU2CL_HD cu2cl::parallel::reference_t<Items> operator[](std::ptrdiff_t i) const {
        return items_[cu2cl::parallel::value_t<Base>(base_[i])];
    }
    CU2CL_HD permutation_iterator<cu2cl::parallel::unwrapped_t<Items>, cu2cl::parallel::unwrapped_t<Base>> unwrapped()
        const {
        return {cu2cl::parallel::unwrap(items_), cu2cl::parallel::unwrap(base_)};
    }
    CU2CL_MOVES_WITH_BASE(permutation_iterator)
};

template <class Base>
class reverse_iterator
    : public cu2cl::parallel::IteratorTypes<cu2cl::parallel::value_t<Base>, cu2cl::parallel::reference_t<Base>,
                                            cu2cl::parallel::side_of<Base>> {
    Base base_;

public:
    reverse_iterator() = default;
    CU2CL_HD explicit reverse_iterator(Base end) : base_(end) {}
    CU2CL_HD cu2cl::parallel::reference_t<Base> operator[](std::ptrdiff_t i) const { return base_[-1 - i]; }
    CU2CL_HD cu2cl::parallel::reference_t<Base> operator*() const { return base_[-1]; }
    CU2CL_HD Base base() const { return base_; }
    CU2CL_HD auto unwrapped() const {
        return reverse_iterator<cu2cl::parallel::unwrapped_t<Base>>(cu2cl::parallel::unwrap(base_));
    }
    CU2CL_HD std::ptrdiff_t operator-(const reverse_iterator& other) const { return other.base_ - base_; }
    CU2CL_HD reverse_iterator& operator+=(std::ptrdiff_t n) {
        base_ += -n;
        return *this;
    }
};

template <class Tuple>
class zip_iterator;

template <class... Bases>
class zip_iterator<tuple<Bases...>>
    : public cu2cl::parallel::IteratorTypes<tuple<cu2cl::parallel::value_t<Bases>...>,
                                            tuple<cu2cl::parallel::reference_t<Bases>...>,
                                            cu2cl::parallel::common_side<Bases...>> {
    using Order = std::index_sequence_for<Bases...>;
    using Item = tuple<cu2cl::parallel::reference_t<Bases>...>;
    using Unwrapped = zip_iterator<tuple<cu2cl::parallel::unwrapped_t<Bases>...>>;

public:
    zip_iterator() = default;
    CU2CL_HD zip_iterator(tuple<Bases...> bases) : bases_(bases) {}
    CU2CL_HD Item operator[](std::ptrdiff_t i) const { return item(i, Order()); }
    CU2CL_HD Item operator*() const { return item(0, Order()); }
    CU2CL_HD const tuple<Bases...>& get_iterator_tuple() const { return bases_; }
    CU2CL_HD Unwrapped unwrapped() const { return unwrapped(Order()); }
    template <class Other>
    CU2CL_HD std::ptrdiff_t operator-(const zip_iterator<Other>& other) const {
        return thrust::get<0>(bases_) - thrust::get<0>(other.get_iterator_tuple());
    }
    CU2CL_HD zip_iterator& operator+=(std::ptrdiff_t n) {
        move(n, Order());
        return *this;
    }

private:
    template <std::size_t... I>
    CU2CL_HD Item item(std::ptrdiff_t i, std::index_sequence<I...>) const {
        return Item(thrust::get<I>(bases_)[i]...);
    }
    template <std::size_t... I>
    CU2CL_HD Unwrapped unwrapped(std::index_sequence<I...>) const {
        return thrust::make_tuple(cu2cl::parallel::unwrap(thrust::get<I>(bases_))...);
    }
    template <std::size_t... I>
    CU2CL_HD void move(std::ptrdiff_t n, std::index_sequence<I...>) {
        ((void)(thrust::get<I>(bases_) += n), ...);
    }

    tuple<Bases...> bases_;
};

#undef CU2CL_MOVES_WITH_BASE

template <class T>
CU2CL_HD counting_iterator<T> make_counting_iterator(T first) {
    return counting_iterator<T>(first);
}

template <class T>
CU2CL_HD constant_iterator<T> make_constant_iterator(T value, std::ptrdiff_t index = 0) {
    return {value, index};
}

CU2CL_HD inline discard_iterator<> make_discard_iterator(std::ptrdiff_t index = 0) { return index; }

template <class F, class Base>
CU2CL_HD transform_iterator<F, Base> make_transform_iterator(Base base, F f) {
    return {base, f};
}

template <class F, class Base>
CU2CL_HD transform_output_iterator<F, Base> make_transform_output_iterator(Base base, F f) {
    return {base, f};
}

template <class Items, class Indices>
CU2CL_HD permutation_iterator<Items, Indices> make_permutation_iterator(Items items, Indices indices) {
    return {items, indices};
}

template <class Base>
CU2CL_HD reverse_iterator<Base> make_reverse_iterator(Base end) {
    return reverse_iterator<Base>(end);
}

template <class... Bases>
CU2CL_HD zip_iterator<tuple<Bases...>> make_zip_iterator(tuple<Bases...> bases) {
    return bases;
}

template <class... Bases>
CU2CL_HD zip_iterator<tuple<Bases...>> make_zip_iterator(Bases... bases) {
    return tuple<Bases...>(bases...);
}

}  // namespace thrust
