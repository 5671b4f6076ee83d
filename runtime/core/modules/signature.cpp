#include "core/modules/signature.hpp"

#include <array>
#include <string_view>

#include "base/text.hpp"

namespace cu2cl::runtime {
namespace {

/// Types that share their bits, by their OpenCL and manifest names. A change of sign is the editor's business.
struct ScalarFamily {
    std::string_view name;
    std::array<std::string_view, 7> spellings;
};

constexpr std::string_view bytes_family = "char";
constexpr ScalarFamily scalar_families[] = {
    {bytes_family, {"char", "uchar", "unsigned char", "i8", "u8", "bool"}},
    {"short", {"short", "ushort", "unsigned short", "i16", "u16"}},
    {"int", {"int", "uint", "unsigned int", "i32", "u32"}},
    {"long", {"long", "ulong", "unsigned long", "i64", "u64", "ptr"}},
    {"float", {"float", "f32"}},
    {"double", {"double", "f64"}},
};

/// Empty for a struct, a vector or a typedef.
std::string_view family_of(std::string_view type) {
    if (type.empty()) return {};
    for (const ScalarFamily& family : scalar_families) {
        for (const std::string_view spelling : family.spellings) {
            if (spelling == type) return family.name;
        }
    }
    return {};
}

std::string type_mismatch(std::string_view declared, std::string_view passed) {
    const std::string_view declared_family = family_of(declared);
    const std::string_view passed_family = family_of(passed);
    if (declared_family.empty() || passed_family.empty() || declared_family == passed_family) return {};
    return "is of " + std::string(declared) + ", and the host passes " + std::string(passed_family);
}

std::string argument_mismatch(cl_kernel kernel, cl_uint index, const KernelInfo& info) {
    using enum ArgumentKind;
    const ArgumentInfo& argument = info.arguments[index];
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    // A driver need not tell. Sizes are still checked when the arguments are set.
    if (!answered(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr)) ||
        !answered(
            clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, nullptr))) {
        return {};
    }
    const std::string spelling = query_text([&](std::size_t size, char* text, std::size_t* needed) {
        return clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, size, text, needed);
    });
    const std::string_view type = trim(std::string_view(spelling).substr(0, spelling.find('*')));

    if (argument.kind == value || argument.kind == buffer_offset || argument.is_launch_size()) {
        if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) return "is a pointer, and the host passes a value";
        if (argument.is_launch_size()) return type_mismatch(type, "u32");
        if (argument.kind == buffer_offset) return type_mismatch(type, "i64");
        const ParameterInfo& passed = info.parameters[argument.parameter];
        return type_mismatch(type, passed.type == "ptr" && passed.size == 4 ? "u32" : passed.type);
    }
    if (argument.kind == dynamic_shared || argument.kind == local) {
        return space == CL_KERNEL_ARG_ADDRESS_LOCAL ? "" : "must be a __local pointer";
    }
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) {
        if (argument.is_const && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0) {
            return "must stay const, because what the kernel wrote there would be lost";
        }
    } else if (space != CL_KERNEL_ARG_ADDRESS_CONSTANT) {
        return "must be a __global or __constant pointer";
    }
    // A pointer to bytes may stand for anything.
    const bool bytes = family_of(type) == bytes_family || family_of(argument.element) == bytes_family;
    return bytes ? "" : type_mismatch(type, argument.element);
}

}  // namespace

std::string signature_mismatch(cl_program program, const KernelInfo& info, const DriverTraits& driver) {
    cl_int status = CL_SUCCESS;
    const Handle kernel(clCreateKernel(program, info.entry.c_str(), &status));
    if (!answered(status)) return "there is no kernel " + info.entry;
    cl_uint count = 0;
    check(clGetKernelInfo(kernel.get(), CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr), "clGetKernelInfo");
    if (count != info.arguments.size()) {
        return info.entry + " takes " + std::to_string(count) + " arguments, and the host passes " +
               std::to_string(info.arguments.size());
    }
    for (cl_uint index = 0; index < count && !driver.lacks_calls_of_1_2; ++index) {
        if (const std::string mismatch = argument_mismatch(kernel.get(), index, info); !mismatch.empty()) {
            return "argument " + std::to_string(index + 1) + " of " + info.entry + " " + mismatch;
        }
    }
    return {};
}

}  // namespace cu2cl::runtime
