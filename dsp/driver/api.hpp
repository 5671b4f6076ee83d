// The frame of every OpenCL entry point.
//
// An entry point is an ordinary function that throws Error. `entry<f>` makes it a C function: one that returns nothing
// gains a status as its result, and one that returns a value gains the final `errcode_ret` parameter.
#pragma once

#include <CL/cl_icd.h>

#include <cstring>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cu2cl::dsp {

struct Error : std::runtime_error {
    explicit Error(cl_int code, const std::string& cause = {}) : std::runtime_error(cause), code(code) {}
    cl_int code;
};

inline void require(bool condition, cl_int code) {
    if (!condition) throw Error(code);
}

cl_int status_of(auto&& action) noexcept {
    try {
        action();
        return CL_SUCCESS;
    } catch (const Error& error) {
        return error.code;
    } catch (const std::bad_alloc&) {
        return CL_OUT_OF_HOST_MEMORY;
    } catch (const std::exception&) {
        return CL_OUT_OF_RESOURCES;
    }
}

template <auto function>
struct Entry;

template <class... Parameters, void (*function)(Parameters...)>
struct Entry<function> {
    static cl_int call(Parameters... parameters) {
        return status_of([&] { function(parameters...); });
    }
};

template <class Result, class... Parameters, Result* (*function)(Parameters...)>
struct Entry<function> {
    static Result* call(Parameters... parameters, cl_int* status_out) {
        Result* result = nullptr;
        const cl_int status = status_of([&] { result = function(parameters...); });
        if (status_out != nullptr) *status_out = status;
        return result;
    }
};

template <auto function>
constexpr auto entry = &Entry<function>::call;

/// The last three parameters of a clGet*Info call.
struct Answer {
    size_t capacity;
    void* data;
    size_t* size;

    void bytes(const void* source, size_t count) const {
        if (data != nullptr) require(capacity >= count, CL_INVALID_VALUE);
        if (data != nullptr && count != 0) std::memcpy(data, source, count);
        if (size != nullptr) *size = count;
    }
    /// The type is always spelt out, since the specification fixes it.
    template <class Type>
    void value(const std::type_identity_t<Type>& source) const {
        bytes(&source, sizeof(Type));
    }
    template <class Type>
    void list(const std::vector<Type>& source) const {
        bytes(source.data(), source.size() * sizeof(Type));
    }
    void text(std::string_view source) const { bytes(std::string(source).c_str(), source.size() + 1); }
};

const cl_icd_dispatch& dispatch_table();

// Each of these fills in the entry points of one file.
void add_platform_calls(cl_icd_dispatch& table);
void add_context_calls(cl_icd_dispatch& table);
void add_queue_calls(cl_icd_dispatch& table);
void add_buffer_calls(cl_icd_dispatch& table);
void add_transfer_calls(cl_icd_dispatch& table);
void add_program_calls(cl_icd_dispatch& table);
void add_kernel_calls(cl_icd_dispatch& table);

}  // namespace cu2cl::dsp
