// thrust::device_vector and thrust::host_vector.
#pragma once

#include <initializer_list>

#include "thrust_reduce.h"

namespace cu2cl::parallel {

template <class T, bool OnDevice>
class Vector {
    template <class Iterator>
    using IfIterator = std::enable_if_t<is_iterator<Iterator>, int>;

public:
    using value_type = T;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using pointer = std::conditional_t<OnDevice, thrust::device_ptr<T>, T*>;
    using const_pointer = std::conditional_t<OnDevice, thrust::device_ptr<const T>, const T*>;
    using iterator = pointer;
    using const_iterator = const_pointer;
    using reference = reference_t<pointer>;
    using const_reference = reference_t<const_pointer>;
    using reverse_iterator = thrust::reverse_iterator<iterator>;
    using const_reverse_iterator = thrust::reverse_iterator<const_iterator>;

    Vector() = default;
    explicit Vector(size_type count) { resize(count); }
    Vector(size_type count, const T& value) { resize(count, value); }
    template <class Iterator, IfIterator<Iterator> = 0>
    Vector(Iterator first, Iterator last) {
        insert(begin(), first, last);
    }
    Vector(std::initializer_list<T> values) : Vector(values.begin(), values.end()) {}
    Vector(const Vector& other) : Vector(other.begin(), other.end()) {}
    Vector(Vector&& other) noexcept { swap(other); }
    template <class U, bool OtherOnDevice>
    Vector(const Vector<U, OtherOnDevice>& other) : Vector(other.begin(), other.end()) {}
    template <class U, class Allocator>
    Vector(const std::vector<U, Allocator>& other) : Vector(other.begin(), other.end()) {}

    Vector& operator=(const Vector& other) { return assigned(other); }
    Vector& operator=(Vector&& other) noexcept {
        Vector(std::move(other)).swap(*this);
        return *this;
    }
    template <class U, bool OtherOnDevice>
    Vector& operator=(const Vector<U, OtherOnDevice>& other) {
        return assigned(other);
    }
    template <class U, class Allocator>
    Vector& operator=(const std::vector<U, Allocator>& other) {
        return assigned(other);
    }
    Vector& operator=(std::initializer_list<T> values) { return assigned(values); }

    size_type size() const { return size_; }
    size_type capacity() const { return capacity_; }
    bool empty() const { return size_ == 0; }

    pointer data() { return pointer(items_.get()); }
    const_pointer data() const { return const_pointer(items_.get()); }
    iterator begin() { return data(); }
    iterator end() { return data() + size_; }
    const_iterator begin() const { return data(); }
    const_iterator end() const { return data() + size_; }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    reverse_iterator rbegin() { return reverse_iterator(end()); }
    reverse_iterator rend() { return reverse_iterator(begin()); }
    const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
    const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
    const_reverse_iterator crbegin() const { return rbegin(); }
    const_reverse_iterator crend() const { return rend(); }
    reference operator[](size_type i) { return data()[i]; }
    const_reference operator[](size_type i) const { return data()[i]; }
    reference front() { return *begin(); }
    reference back() { return end()[-1]; }
    const_reference front() const { return *begin(); }
    const_reference back() const { return end()[-1]; }

    void reserve(size_type count) {
        if (count > capacity_) reallocate(count);
    }
    void shrink_to_fit() {
        if (size_ < capacity_) reallocate(size_);
    }
    void clear() { size_ = 0; }
    void pop_back() { --size_; }
    void push_back(T value) { *open(size_, 1) = value; }

    void resize(size_type count) {
        if constexpr (OnDevice && std::is_trivially_default_constructible_v<T>) {
            const size_type more = count - size_;
            if (count > size_) check(cudaMemset(open(size_, more).get(), 0, more * sizeof(T)));
            // Streams that do not wait for the default one must see the zeros too.
            check(cudaStreamSynchronize(nullptr));
            size_ = count;
        } else {
            resize(count, T());
        }
    }
    void resize(size_type count, T value) {
        if (count > size_) insert(end(), count - size_, value);
        size_ = count;
    }

    void assign(size_type count, T value) {
        clear();
        resize(count, value);
    }
    /// The memory stays where it is if the items fit, so pointers into it remain good.
    template <class Iterator, IfIterator<Iterator> = 0>
    void assign(Iterator first, Iterator last) {
        const size_type count = std::distance(first, last);
        if (count > capacity_) return Vector(first, last).swap(*this);
        thrust::copy(first, last, begin());
        size_ = count;
    }

    iterator insert(const_iterator place, T value) {
        const iterator added = open(place - cbegin(), 1);
        *added = value;
        return added;
    }
    void insert(const_iterator place, size_type count, T value) {
        thrust::fill_n(open(place - cbegin(), count), count, value);
    }
    template <class Iterator, IfIterator<Iterator> = 0>
    void insert(const_iterator place, Iterator first, Iterator last) {
        // The old memory outlives the copy, since the items may come from there.
        Memory old;
        thrust::copy(first, last, open(place - cbegin(), std::distance(first, last), &old));
    }

    iterator erase(const_iterator first, const_iterator last) {
        const difference_type place = first - cbegin();
        shift(last - cbegin(), place);
        return begin() + place;
    }
    iterator erase(const_iterator place) { return erase(place, place + 1); }

    void swap(Vector& other) noexcept {
        items_.swap(other.items_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

private:
    /// On the host, all items up to the capacity are alive, unless they are mere bytes.
    static constexpr bool are_bytes = OnDevice || std::is_trivially_copyable_v<T>;

    struct Free {
        void operator()(T* items) const {
            if constexpr (OnDevice) {
                cudaFree(items);
            } else if constexpr (are_bytes) {
                ::operator delete(items, std::align_val_t(alignof(T)));
            } else {
                delete[] items;
            }
        }
    };
    using Memory = std::unique_ptr<T, Free>;

    static T* allocate(size_type count) {
        if constexpr (OnDevice) {
            return thrust::device_malloc<T>(count).get();
        } else if constexpr (are_bytes) {
            if (count > size_type(-1) / sizeof(T)) throw std::bad_alloc();
            return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t(alignof(T))));
        } else {
            return new T[count];
        }
    }

    Memory reallocate(size_type count) {
        Memory memory(allocate(count));
        thrust::copy(begin(), end(), pointer(memory.get()));
        items_.swap(memory);
        capacity_ = count;
        return memory;
    }

    /// Moves the items from one index on to another.
    void shift(size_type from, size_type to) {
        const size_type count = size_ - from;
        if (count > 0 && from != to) {
            const Memory tail(allocate(count));
            thrust::copy_n(begin() + from, count, pointer(tail.get()));
            thrust::copy_n(pointer(tail.get()), count, begin() + to);
        }
        size_ = to + count;
    }

    /// Makes a gap.
    iterator open(size_type place, size_type count, Memory* old = nullptr) {
        if (size_ + count > capacity_) {
            Memory replaced = reallocate((std::max)(size_ + count, 2 * capacity_));
            if (old) *old = std::move(replaced);
        }
        shift(place, place + count);
        return begin() + place;
    }

    template <class Other>
    Vector& assigned(const Other& other) {
        assign(other.begin(), other.end());
        return *this;
    }

    Memory items_;
    size_type size_ = 0;
    size_type capacity_ = 0;
};

template <class T, bool OnDevice, class U, bool OtherOnDevice>
bool operator==(const Vector<T, OnDevice>& a, const Vector<U, OtherOnDevice>& b) {
    if constexpr (OnDevice == OtherOnDevice) {
        return a.size() == b.size() && thrust::equal(a.begin(), a.end(), b.begin());
    } else {
        return Vector<T, false>(a) == Vector<U, false>(b);
    }
}

template <class T, bool OnDevice, class U, bool OtherOnDevice>
bool operator!=(const Vector<T, OnDevice>& a, const Vector<U, OtherOnDevice>& b) {
    return !(a == b);
}

}  // namespace cu2cl::parallel

namespace thrust {

template <class T>
class device_vector : public detail::Vector<T, true> {
public:
    using detail::Vector<T, true>::Vector;
    using detail::Vector<T, true>::operator=;
};

template <class T>
class host_vector : public detail::Vector<T, false> {
public:
    using detail::Vector<T, false>::Vector;
    using detail::Vector<T, false>::operator=;
};

template <class T>
void swap(device_vector<T>& a, device_vector<T>& b) {
    a.swap(b);
}

template <class T>
void swap(host_vector<T>& a, host_vector<T>& b) {
    a.swap(b);
}

}  // namespace thrust
