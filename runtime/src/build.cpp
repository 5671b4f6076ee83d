#include "build.hpp"

#include <cu2cl/internal/cache.hpp>
#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <chrono>

#include "build_log.hpp"
#include "driver_faults.hpp"
#include "offline.hpp"
#include "pocl_cache.hpp"

namespace cu2cl::runtime {
namespace {

using std::to_string;

Handle<cl_program> load_binary(Device& device, const std::string& binary, const std::string& options) {
    // Through PoCL's remote driver, the kernels of another vendor's binary do nothing, without an error.
    if (device.found.remote) return {};
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    Handle program(clCreateProgramWithBinary(device.context(), 1, &device.found.id, &size, &bytes, nullptr, nullptr));
    if (!program ||
        clBuildProgram(program.get(), 1, &device.found.id, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
        return {};
    }
    return program;
}

Handle<cl_program> compile(Device& device, const std::string& source, const std::string& options,
                           const std::string& name) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    Handle program(clCreateProgramWithSource(device.context(), 1, &text, nullptr, &status));
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program.get(), 1, &device.found.id, options.c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS) return program;
    const std::string log = query_text([&](std::size_t size, char* out, std::size_t* needed) {
        return clGetProgramBuildInfo(program.get(), device.found.id, CL_PROGRAM_BUILD_LOG, size, out, needed);
    });
    // Without a log, a shortage is not the source's fault, and a later launch may try again.
    if (is_shortage(status) && trim(log).empty()) throw_opencl_error(status, "clBuildProgram");
    throw PortError(cu2clErrorInvalidKernelImage, device.label() + " cannot build " + name + " (" +
                                                      opencl_error_name(status) + "):\n" + std::string(trim(log)));
}

std::string binary_of(cl_program program) {
    std::size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS) return {};
    std::string binary(size, '\0');
    char* bytes = binary.data();
    return clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr) == CL_SUCCESS ? binary : "";
}

bool worth_caching(const Device& device, cl_program program) {
    // Oclgrind builds in milliseconds, and its reports quote the source only if it has it.
    if (device.found.kind == "oclgrind" || device.found.remote) return false;
    if (device.found.platform_name != pocl_platform) return true;
    // To make a binary, PoCL generates code for every kernel, used or not. Its own cache serves large modules better.
    constexpr std::size_t most_kernels = 8;
    std::size_t kernels = 0;
    clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, nullptr);
    return kernels <= most_kernels;
}

std::string kernel_options(const Device& device, const Form& form, const std::string& special) {
    // Drivers print warnings to the program's standard error.
    std::string options = form.manifest.target == "ti-c66x" ? "-cl-std=CL1.1 -w" : "-cl-std=CL1.2 -w";
    if (!device.limits.fp64) options += " -DCU2CL_NO_DOUBLES";
    if (form.manifest.fast_math && device.nvidia) {
        options += " -cl-denorms-are-zero";
    } else if (  // As nvcc does by default.
        (device_info<cl_device_fp_config>(device.found.id, CL_DEVICE_SINGLE_FP_CONFIG) &
         CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
        options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
    if (form.edited) options += " -cl-kernel-arg-info";
    return options + special;
}

std::string form_label(const Form& form) {
    return std::string(form.edited ? "the edited " : "the ") + form.manifest.target + " form of " +
           form.manifest.source;
}

void check_needs(const KernelInfo& kernel, const Device& device) {
    const DeviceLimits& limits = device.limits;
    for (const std::string& need : kernel.needs) {
        if (need == "fp64" && !limits.fp64) {
            refuse(kernel, device, cu2clErrorNoKernelImageForDevice, "double precision", "none");
        }
        if (need == "nvidia_form") refuse(kernel, device, cu2clErrorNoKernelImageForDevice, "inline PTX", "none");
        if (need == "int64_atomics" && !limits.int64_atomics) {
            refuse(kernel, device, cu2clErrorNoKernelImageForDevice, "64-bit atomics", "none");
        }
    }
    if (kernel.static_shared_bytes > limits.local_bytes) {
        refuse(kernel, device, cu2clErrorLaunchOutOfResources,
               to_string(kernel.static_shared_bytes) + " bytes of local memory", to_string(limits.local_bytes));
    }
    std::size_t argument_bytes = 0;
    for (const ArgumentInfo& argument : kernel.arguments) {
        if (argument.kind == ArgumentKind::value) {
            argument_bytes += kernel.parameters[argument.parameter].size;
        } else if (argument.is_launch_size()) {
            argument_bytes += sizeof(cl_uint);
        } else {
            argument_bytes += argument.kind == ArgumentKind::buffer_offset ? sizeof(cl_long) : limits.address_bits / 8;
        }
    }
    // PoCL and Oclgrind report the smallest limit that OpenCL allows, and have none.
    const bool unlimited = device.found.kind == "cpu" || device.found.kind == "oclgrind";
    if (argument_bytes > limits.argument_bytes && !unlimited) {
        refuse(kernel, device, cu2clErrorLaunchOutOfResources, to_string(argument_bytes) + " bytes of arguments",
               to_string(limits.argument_bytes));
    }
}

void build_form(Program::Builds::Build& build, const Form& form, Device& device, const Remedy& special) {
    if (!build.failure.empty()) throw PortError(cu2clErrorInvalidKernelImage, build.failure);
    if (build.program) return;
    // A binary has no signatures to check, so an edited file is cached only once they have all passed.
    const auto signatures_match = [&](cl_program program) {
        if (!form.edited) return true;
        for (const KernelInfo& kernel : form.manifest.kernels) {
            std::string mismatch = signature_mismatch(program, kernel);
            if (!mismatch.empty()) build.mismatches[kernel.name] = std::move(mismatch);
        }
        return build.mismatches.empty();
    };
    try {
        const std::string stem =
            std::filesystem::path(form.manifest.source).stem().string() + "." + form.manifest.target;
        build.program =
            build_program(device, special.preamble + form.source, kernel_options(device, form, special.options),
                          {form_label(form), stem}, signatures_match, form.edited ? form.manifest_text : "");
        // A kernel that this run does not launch may need it.
        const auto needs_table = [](const KernelInfo& kernel) {
            return kernel.find(ArgumentKind::pointer_table) != nullptr;
        };
        if (is_exporting() && std::ranges::any_of(form.manifest.kernels, needs_table)) locate_kernel(device);
    } catch (const PortError& error) {
        if (error.code() != cu2clErrorInvalidKernelImage) throw;
        build.failure = error.what() + trace_errors(form, error.what());
        throw PortError(error.code(), build.failure);
    }
}

template <class T>
T group_info(const BuiltKernel& kernel, cl_kernel_work_group_info key) {
    T value{};
    check(clGetKernelWorkGroupInfo(kernel.handle.get(), kernel.device->found.id, key, sizeof value, &value, nullptr),
          "clGetKernelWorkGroupInfo");
    return value;
}

void query_limits(BuiltKernel& kernel) {
    const Device& device = *kernel.device;
    // NVIDIA answers 256 for every kernel, and runs 1024.
    // The emulator's answer is too low for a kernel with large private arrays, which it runs all the same.
    const bool understated = device.nvidia || device.found.kind == "fpga-emu" || kernel.info->loops_over_block;
    kernel.group_size_limit =
        understated ? device.limits.group_size : group_info<std::size_t>(kernel, CL_KERNEL_WORK_GROUP_SIZE);
    // NVIDIA counts a few bytes of its own, which take nothing from the kernel's arrays.
    std::size_t local_bytes = device.nvidia ? 0 : group_info<cl_ulong>(kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    for (const ArgumentInfo& argument : kernel.info->arguments) local_bytes += argument.size;
    kernel.local_bytes = std::max(local_bytes, kernel.info->static_shared_bytes);
    kernel.required_group = group_info<std::array<std::size_t, 3>>(kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
}

BuiltKernel& build_with(Program& program, const Form& form, Device& device, const KernelInfo& info,
                        const std::string& options) {
    Remedy special = remedy_for(device, form, info);
    special.options += options;
    Program::Builds::Build& build = program.builds().all[{&form, &device, special.preamble + special.options}];
    if (const auto known = build.kernels.find(info.name); known != build.kernels.end()) return known->second;

    check_needs(info, device);
    try {
        build_form(build, form, device, special);
    } catch (const PortError& error) {
        throw PortError(error.code(), kernel_label(info) + " cannot run: " + error.what());
    }
    if (const auto mismatch = build.mismatches.find(info.name); mismatch != build.mismatches.end()) {
        throw PortError(cu2clErrorInvalidDeviceFunction,
                        kernel_label(info) + " has another signature in " + form_label(form) + ": " + mismatch->second);
    }
    BuiltKernel kernel;
    kernel.program = &program;
    kernel.device = &device;
    kernel.form = &form;
    kernel.info = &info;
    kernel.options = options;
    kernel.handle = create_kernel(build.program.get(), info.entry);
    query_limits(kernel);
    return build.kernels.emplace(info.name, std::move(kernel)).first->second;
}

}  // namespace

Handle<cl_program> build_program(Device& device, const std::string& source, const std::string& options,
                                 const ProgramName& name, const std::function<bool(cl_program)>& accept,
                                 const std::string& conditions) {
    const std::string key = device_fingerprint(device.found.id) + options + '\0' + conditions + '\0' + source;
    PoclCacheGuard pocl_cache(device, key);
    const OfflineFiles offline(device, name.stem, source, options);
    if (const auto binary = offline.find_binary()) {
        Handle<cl_program> program = load_binary(device, binary->bytes, options);
        if (!program) {
            throw PortError(cu2clErrorInvalidKernelImage, device.label() + " does not accept " + binary->path.string());
        }
        if (logging(Topic::builds)) print_message("loaded " + name.label + " from " + binary->path.string());
        pocl_cache.built();
        return program;
    }
    if (is_exporting()) offline.write({});  // first, for a device that then cannot build it
    const auto start = std::chrono::steady_clock::now();
    Handle<cl_program> program;
    if (const std::optional<std::string> binary = cache_load(key)) program = load_binary(device, *binary, options);
    const bool cached = static_cast<bool>(program);
    if (!cached) {
        program = compile(device, source, options, name.label);
        if ((!accept || accept(program.get())) && worth_caching(device, program.get())) {
            if (const std::string binary = binary_of(program.get()); !binary.empty()) cache_store(key, binary);
        }
    }
    pocl_cache.built();
    if (is_exporting()) offline.write(binary_of(program.get()));
    if (logging(Topic::builds)) {
        const auto elapsed = std::chrono::steady_clock::now() - start;
        print_message((cached ? "loaded from the cache " : "built ") + name.label + " for " + device.label() + " in " +
                      to_string(elapsed / std::chrono::milliseconds(1)) + " ms");
    }
    return program;
}

Handle<cl_kernel> create_kernel(cl_program program, const std::string& name) {
    cl_int status = CL_SUCCESS;
    Handle kernel(clCreateKernel(program, name.c_str(), &status));
    check(status, ("creating the kernel " + name).c_str());
    return kernel;
}

std::string kernel_label(const KernelInfo& kernel) {
    return "kernel " + kernel.name + " (" + kernel.file + ":" + to_string(kernel.line) + ")";
}

void refuse(const KernelInfo& kernel, const Device& device, cu2clError_t code, const std::string& needs,
            const std::string& has) {
    throw PortError(code, kernel_label(kernel) + " needs " + needs + ", and " + device.label() + " has " + has);
}

BuiltKernel& build_kernel(Program& program, Device& device, std::string_view name) {
    return build_kernel(program, program.form_for(device, name), device, name);
}

BuiltKernel& build_kernel(Program& program, const Form& form, Device& device, std::string_view name) {
    const KernelInfo& info = *form.manifest.find_kernel(name);
    if (info.number == 0 || uses_offline_files(device)) return build_with(program, form, device, info, "");

    BuiltKernel& kernel = program.builds().unbuilt[{&info, &device}];
    if (kernel.info != nullptr) return kernel;
    check_needs(info, device);
    kernel.program = &program;
    kernel.device = &device;
    kernel.form = &form;
    kernel.info = &info;
    kernel.group_size_limit = device.limits.group_size;
    kernel.local_bytes = info.static_shared_bytes;
    return kernel;
}

BuiltKernel& build_variant(BuiltKernel& kernel, const std::string& options) {
    if (kernel.options.ends_with(options)) return kernel;
    return build_with(*kernel.program, *kernel.form, *kernel.device, *kernel.info, kernel.options + options);
}

}  // namespace cu2cl::runtime
