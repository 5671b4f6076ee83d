// Gives a variable another value while it lives.
#pragma once

#include <utility>

namespace cu2cl::runtime {

template <class T>
class ScopedValue {
public:
    ScopedValue(T& variable, T value) : variable_(variable), outer_(std::exchange(variable, std::move(value))) {}
    ~ScopedValue() { variable_ = std::move(outer_); }
    ScopedValue(const ScopedValue&) = delete;
    ScopedValue& operator=(const ScopedValue&) = delete;

private:
    T& variable_;
    T outer_;
};

}  // namespace cu2cl::runtime
