// Modules for tests, written by hand: a kernel's arguments are listed once, and its signature and manifest follow.
#pragma once

#include <cu2cl/module.hpp>

#include <memory>
#include <string>
#include <vector>

namespace cu2cl::test {

struct Tagged {
    int tag;
    int* data;
};

/// One CUDA parameter, or an argument that the runtime supplies.
struct Argument {
    /// Its part of the OpenCL signature.
    std::string declaration;
    /// Statements that start the body.
    std::string prologue;
    /// JSON; empty if it is no CUDA parameter.
    std::string parameter;
    /// JSON, with `@` for the index of the parameter.
    std::string manifest;
};

/// `type` is int, uint, long, ulong, float or char. An access of "read" makes the pointer const.
Argument pointer(const std::string& type, const std::string& name, const std::string& access = "read_write");
Argument value(const std::string& type, const std::string& name);
/// A Tagged, passed by value; the body sees `name_tag` and `name_data`.
Argument tagged_pointer(const std::string& name);
Argument variable(const std::string& type, const std::string& name, const std::string& access = "read_write");
/// `__local int* shared`.
Argument dynamic_shared();
/// The body can use LOAD(address), which gives a `__global int*`, and STORE(pointer), which gives an address.
Argument pointer_table(const std::string& access);
/// `__global uint* log`.
Argument log_buffer();

struct Kernel {
    std::string name;
    const void* address;
    std::vector<Argument> arguments;
    /// It sees `i`, the global index.
    std::string body;
    /// Further members of its manifest entry, each followed by a comma.
    std::string manifest{};
};

struct Variable {
    std::string name;
    const void* address;
    std::size_t size;
    std::string pointer_offsets = "[]";
};

struct FormText {
    std::string source;
    std::string manifest;
};

FormText make_form(const std::vector<Kernel>& kernels, const std::vector<Variable>& variables = {},
                   const std::string& target = "portable");

/// Registers a module for as long as it lives.
class TestModule {
public:
    explicit TestModule(const std::vector<Kernel>& kernels, const std::vector<Variable>& variables = {});
    /// A module of one kernel, in forms that a test has tampered with.
    TestModule(const std::vector<FormText>& forms, const Kernel& kernel);

private:
    std::unique_ptr<Module> module_;
};

template <class Function>
const void* address(Function* function) {
    return reinterpret_cast<const void*>(function);
}

}  // namespace cu2cl::test
