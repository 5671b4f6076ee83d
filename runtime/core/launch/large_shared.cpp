#include "core/launch/large_shared.hpp"

#include "core/build/programs.hpp"
#include "core/device/cuda_limits.hpp"
#include "core/memory/allocation.hpp"

namespace cu2cl::runtime {
namespace {

constexpr const char* wrapper_name = "cu2cl_with_room";
/// The driver adds a few bytes of its own, and pads.
constexpr std::size_t largest_with_argument = default_shared_bytes - 256;
constexpr std::size_t room_alignment = 16;

/// The kernel built from source once more, since a cached binary does not describe its arguments.
Handle<cl_kernel> describable(const BuiltKernel& kernel) {
    const char* source = kernel.form->source.c_str();
    cl_int status = CL_SUCCESS;
    const Handle program(clCreateProgramWithSource(kernel.device->context(), 1, &source, nullptr, &status));
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program.get(), 0, nullptr, "-cl-std=CL1.2 -w -cl-kernel-arg-info", nullptr, nullptr),
          "clBuildProgram");
    return create_kernel(program.get(), kernel.info->entry);
}

std::string argument_type(cl_kernel kernel, cl_uint index) {
    cl_kernel_arg_address_qualifier space = 0;
    check(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr),
          "clGetKernelArgInfo");
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) return "__global void*";
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) return "__constant void*";
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return "__local void*";
    return query_text([&](std::size_t size, char* text, std::size_t* needed) {
        return clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, size, text, needed);
    });
}

std::string wrapper_source(const BuiltKernel& kernel, std::size_t bytes) {
    const Handle<cl_kernel> described = describable(kernel);
    std::string parameters;
    std::string arguments;
    for (cl_uint index = 0; index < kernel.info->arguments.size(); ++index) {
        if (index != 0) arguments += ", ";
        if (kernel.info->arguments[index].kind == ArgumentKind::dynamic_shared) {
            arguments += "(__local void*)cu2cl_room";
            continue;
        }
        const std::string name = "cu2cl_" + std::to_string(index);
        arguments += name;
        parameters.append(parameters.empty() ? "" : ", ").append(argument_type(described.get(), index));
        parameters.append(" ").append(name);
    }
    return "\n__kernel void " + std::string(wrapper_name) + "(" + parameters + ") {\n    __local uint4 cu2cl_room[" +
           std::to_string(bytes / room_alignment) + "];\n    " + kernel.info->entry + "(" + arguments + ");\n}\n";
}

std::unique_ptr<Program> wrapped_program(const BuiltKernel& kernel, std::size_t bytes) {
    Form form = *kernel.form;
    form.source += wrapper_source(kernel, bytes);
    form.edited = false;  // Its signatures have been checked.
    KernelInfo info = *kernel.info;
    info.entry = wrapper_name;
    info.number = 0;
    info.static_shared_bytes += bytes;
    std::erase_if(info.arguments, [](const ArgumentInfo& a) { return a.kind == ArgumentKind::dynamic_shared; });
    form.manifest.kernels = {std::move(info)};
    return std::make_unique<Program>(std::vector{std::move(form)});
}

}  // namespace

BuiltKernel& kernel_with_room(BuiltKernel& kernel, std::size_t dynamic_bytes) {
    const ArgumentInfo* dynamic = kernel.info->find(ArgumentKind::dynamic_shared);
    if (!kernel.device->traits.has_large_local_arrays || dynamic == nullptr) return kernel;
    dynamic_bytes += dynamic->size;
    if (kernel.local_bytes + dynamic_bytes <= largest_with_argument) return kernel;
    const std::size_t bytes = round_up(std::max<std::size_t>(dynamic_bytes, 1), room_alignment);
    std::unique_ptr<Program>& program = kernel.with_room[bytes];
    if (!program) program = wrapped_program(kernel, bytes);
    return build_kernel(*program, *kernel.device, kernel.info->name);
}

}  // namespace cu2cl::runtime
