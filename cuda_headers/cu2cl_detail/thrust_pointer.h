// thrust::device_ptr, the reference that it gives, and what all of Thrust's iterators have in common.
#pragma once

#include <cuda_runtime.h>

#include <new>
#include <ostream>
#include <stdexcept>
#include <string>

#include "views.h"

namespace thrust {

class system_error : public std::runtime_error {
public:
    explicit system_error(cudaError_t error)
        : std::runtime_error(std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error)) {}
};

namespace system {
using thrust::system_error;
}

}  // namespace thrust

namespace cu2cl::parallel {

inline void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    cudaGetLastError();
    throw thrust::system_error(error);
}

/// Where an iterator's items are. Of several iterators, the greatest counts.
enum class Side { anywhere, host, device };

template <class T, class = void>
constexpr bool is_iterator = false;
template <class T>
constexpr bool is_iterator<T, std::void_t<typename std::iterator_traits<T>::iterator_category>> =
    !std::is_function_v<std::remove_pointer_t<T>>;

template <class T, class = void>
constexpr Side side_of = is_iterator<T> ? Side::host : Side::anywhere;
template <class T>
constexpr Side side_of<T, std::void_t<typename T::thrust_iterator>> = T::side;

template <class... Ts>
constexpr Side common_side = ((side_of<Ts> == Side::device) || ...) ? Side::device
                             : ((side_of<Ts> == Side::host) || ...) ? Side::host
                                                                    : Side::anywhere;

/// The base of an iterator. That needs only `[]`, `+=`, and `-` of two; the other operators are made from those.
template <class Value, class Reference, Side Where>
struct IteratorTypes {
    using thrust_iterator = void;
    using iterator_category = std::random_access_iterator_tag;
    using value_type = Value;
    using reference = Reference;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    static constexpr Side side = Where;
};

}  // namespace cu2cl::parallel

namespace thrust {

#define CU2CL_OPERATOR                                        \
    template <class It, class = typename It::thrust_iterator> \
    CU2CL_HD
CU2CL_OPERATOR It operator+(It it, std::ptrdiff_t n) { return it += n; }
CU2CL_OPERATOR It operator+(std::ptrdiff_t n, It it) { return it += n; }
CU2CL_OPERATOR It operator-(It it, std::ptrdiff_t n) { return it += -n; }
CU2CL_OPERATOR It& operator-=(It& it, std::ptrdiff_t n) { return it += -n; }
CU2CL_OPERATOR It& operator++(It& it) { return it += 1; }
CU2CL_OPERATOR It& operator--(It& it) { return it += -1; }
CU2CL_OPERATOR It operator++(It& it, int) { return (it += 1) - 1; }
CU2CL_OPERATOR It operator--(It& it, int) { return (it += -1) + 1; }
#undef CU2CL_OPERATOR

#define CU2CL_COMPARISON(symbol)                                                                          \
    template <class A, class B, class = typename A::thrust_iterator, class = typename B::thrust_iterator> \
    CU2CL_HD bool operator symbol(const A& a, const B& b) {                                               \
        return a - b symbol 0;                                                                            \
    }
CU2CL_COMPARISON(==)
CU2CL_COMPARISON(!=)
CU2CL_COMPARISON(<)
CU2CL_COMPARISON(<=)
CU2CL_COMPARISON(>)
CU2CL_COMPARISON(>=)
#undef CU2CL_COMPARISON

template <class T>
class device_ptr;

/// On the host, each read and write is a copy from or to the device.
template <class T>
class device_reference {
public:
    using value_type = std::remove_const_t<T>;

    CU2CL_HD explicit device_reference(T* target) : target_(target) {}
    device_reference(const device_reference&) = default;
    template <class U, std::enable_if_t<std::is_convertible_v<U*, T*>, int> = 0>
    CU2CL_HD device_reference(const device_reference<U>& other) : target_((&other).get()) {}

    CU2CL_HD device_ptr<T> operator&() const { return device_ptr<T>(target_); }

    CU2CL_HD operator value_type() const {
#ifdef __CUDA_ARCH__
        return *target_;
#else
        alignas(T) unsigned char bytes[sizeof(T)];
        cu2cl::parallel::check(cudaMemcpy(bytes, target_, sizeof(T), cudaMemcpyDefault));
        return *std::launder(reinterpret_cast<T*>(bytes));
#endif
    }

    CU2CL_HD const device_reference& operator=(const value_type& value) const {
#ifdef __CUDA_ARCH__
        *target_ = value;
#else
        cu2cl::parallel::check(cudaMemcpy(target_, std::addressof(value), sizeof(T), cudaMemcpyDefault));
#endif
        return *this;
    }
    CU2CL_HD const device_reference& operator=(const device_reference& other) const { return *this = other.value(); }
    template <class U>
    CU2CL_HD const device_reference& operator=(const device_reference<U>& other) const {
        return *this = value_type(other.value());
    }

#define CU2CL_UPDATE(symbol)                                                   \
    template <class U>                                                         \
    CU2CL_HD const device_reference& operator symbol(const U& operand) const { \
        value_type result = value();                                           \
        result symbol operand;                                                 \
        return *this = result;                                                 \
    }
    CU2CL_UPDATE(+=)
    CU2CL_UPDATE(-=)
    CU2CL_UPDATE(*=)
    CU2CL_UPDATE(/=)
    CU2CL_UPDATE(%=)
    CU2CL_UPDATE(&=)
    CU2CL_UPDATE(|=)
    CU2CL_UPDATE(^=)
    CU2CL_UPDATE(<<=)
    CU2CL_UPDATE(>>=)
#undef CU2CL_UPDATE
    CU2CL_HD const device_reference& operator++() const { return *this += 1; }
    CU2CL_HD const device_reference& operator--() const { return *this -= 1; }
    CU2CL_HD value_type operator++(int) const { return exchange(1); }
    CU2CL_HD value_type operator--(int) const { return exchange(-1); }

    CU2CL_HD value_type value() const { return operator value_type(); }

    friend std::ostream& operator<<(std::ostream& out, const device_reference& item) { return out << item.value(); }

private:
    CU2CL_HD value_type exchange(int step) const {
        const value_type before = value();
        *this += step;
        return before;
    }

    T* target_;
};

template <class T>
class device_ptr : public cu2cl::parallel::IteratorTypes<std::remove_const_t<T>, device_reference<T>,
                                                         cu2cl::parallel::Side::device> {
public:
    using pointer = device_ptr;

    CU2CL_HD device_ptr(std::nullptr_t = nullptr) : raw_(nullptr) {}
    template <class U>
    CU2CL_HD explicit device_ptr(U* raw) : raw_(raw) {}
    template <class U, std::enable_if_t<std::is_convertible_v<U*, T*>, int> = 0>
    CU2CL_HD device_ptr(const device_ptr<U>& other) : raw_(other.get()) {}

    CU2CL_HD T* get() const { return raw_; }
    CU2CL_HD T* unwrapped() const { return raw_; }
    /// It is also device_vector's iterator.
    CU2CL_HD device_ptr base() const { return *this; }
    CU2CL_HD explicit operator bool() const { return raw_ != nullptr; }

    CU2CL_HD device_reference<T> operator[](std::ptrdiff_t i) const { return device_reference<T>(raw_ + i); }
    CU2CL_HD device_reference<T> operator*() const { return device_reference<T>(raw_); }
    CU2CL_HD device_ptr& operator+=(std::ptrdiff_t n) {
        raw_ += n;
        return *this;
    }
    template <class U>
    CU2CL_HD std::ptrdiff_t operator-(const device_ptr<U>& other) const {
        return raw_ - other.get();
    }

private:
    T* raw_;
};

template <class T>
CU2CL_HD device_ptr<T> device_pointer_cast(T* raw) {
    return device_ptr<T>(raw);
}

template <class T>
CU2CL_HD device_ptr<T> device_pointer_cast(device_ptr<T> pointer) {
    return pointer;
}

template <class Pointer>
CU2CL_HD auto raw_pointer_cast(Pointer pointer) {
    return cu2cl::parallel::unwrap(pointer);
}

template <class T>
device_ptr<T> device_malloc(std::size_t count) {
    void* raw = nullptr;
    if (count > 0 && (count > std::size_t(-1) / sizeof(T) || cudaMalloc(&raw, count * sizeof(T)) != cudaSuccess)) {
        if (cudaPeekAtLastError() != cudaErrorMemoryAllocation) cu2cl::parallel::check(cudaPeekAtLastError());
        cudaGetLastError();
        throw std::bad_alloc();
    }
    return device_ptr<T>(static_cast<T*>(raw));
}

template <class T>
void device_free(device_ptr<T> pointer) {
    cu2cl::parallel::check(cudaFree(pointer.get()));
}

}  // namespace thrust

namespace cu2cl::parallel {

/// The value behind a device_reference; anything else as it is.
template <class T>
CU2CL_HD T&& plain(T&& value) {
    return static_cast<T&&>(value);
}

template <class T>
CU2CL_HD std::remove_const_t<T> plain(thrust::device_reference<T> item) {
    return item.value();
}

}  // namespace cu2cl::parallel
