// For drivers that wrap another: both sides of OpenCL's clGet*Info calls.
#pragma once

#include <CL/cl_icd.h>

#include <cstddef>
#include <cstring>
#include <string>

namespace cu2cl::test {

template <class Value, class Query, class... Arguments>
Value ask(Query query, Arguments... arguments) {
    Value value{};
    query(arguments..., sizeof value, &value, nullptr);  // NOLINT(bugprone-sizeof-expression)
    return value;
}

template <class Query, class... Arguments>
std::string ask_text(Query query, Arguments... arguments) {
    std::size_t size = 0;
    query(arguments..., 0, nullptr, &size);
    std::string text(size, '\0');
    query(arguments..., size, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
}

struct Answer {
    std::size_t capacity;
    void* data;
    std::size_t* size;

    template <class Value>
    cl_int operator()(const Value& value) const {
        if (size != nullptr) *size = sizeof value;
        if (data == nullptr) return CL_SUCCESS;
        if (capacity < sizeof value) return CL_INVALID_VALUE;
        std::memcpy(data, &value, sizeof value);
        return CL_SUCCESS;
    }
};

}  // namespace cu2cl::test
