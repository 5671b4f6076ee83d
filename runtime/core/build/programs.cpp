#include "core/build/programs.hpp"

#include <cu2cl/internal/cache.hpp>
#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/internal/messages.hpp>

#include <chrono>

#include "base/system/descriptor.hpp"
#include "base/system/environment.hpp"
#include "base/text.hpp"
#include "core/build/image.hpp"
#include "core/build/offline.hpp"
#include "core/build/recorder.hpp"
#include "core/drivers/pocl_cache.hpp"
#include "core/support/slow_notice.hpp"

namespace cu2cl::runtime {
namespace {

using std::to_string;

Handle<cl_program> compile(Device& device, const std::string& source, const std::string& options,
                           const std::string& name) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    Handle program(clCreateProgramWithSource(device.context(), 1, &text, nullptr, &status));
    check(status, "clCreateProgramWithSource");
    const std::string all_options = options + std::string(device.traits.compiler_options);
    status = clBuildProgram(program.get(), 1, &device.found.id, all_options.c_str(), nullptr, nullptr);
    if (status == CL_SUCCESS) return program;
    const std::string log = query_text([&](std::size_t size, char* out, std::size_t* needed) {
        return clGetProgramBuildInfo(program.get(), device.found.id, CL_PROGRAM_BUILD_LOG, size, out, needed);
    });
    // Without a log, a shortage is not the source's fault, and a later launch may try again.
    if (is_shortage(status) && trim(log).empty()) throw_opencl_error(status, "clBuildProgram");
    throw PortError(cu2clErrorInvalidKernelImage, device.label() + " cannot build " + name + " (" +
                                                      opencl_error_name(status) + "):\n" + std::string(trim(log)));
}

bool worth_caching(const Device& device, cl_program program) {
    const std::size_t most_kernels = device.traits.most_cached_kernels;
    if (most_kernels == 0 || most_kernels == DriverTraits::unlimited) return most_kernels != 0;
    std::size_t kernels = 0;
    clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, nullptr);
    return kernels <= most_kernels;
}

/// Identifies a device and its compiler, for a key of the cache.
std::string fingerprint(const Device& device) {
    std::string text;
    for (const cl_device_info key : {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION}) {
        text += device_text(device.found.id, key) + '\n';
    }
    for (const char* setting : device.traits.compiler_settings) {
        if (setting != nullptr) text += system::environment(setting);
    }
    return text.append(device.traits.compiler_options) + '\n';
}

std::string cache_key(const Device& device, const std::string& source, const std::string& options,
                      const std::string& conditions) {
    return fingerprint(device) + options + '\0' + conditions + '\0' + source;
}

}  // namespace

Handle<cl_program> load_binary(Device& device, const std::string& binary, const std::string& options) {
    if (!device.traits.loads_binaries) return {};
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    Handle program(clCreateProgramWithBinary(device.context(), 1, &device.found.id, &size, &bytes, nullptr, nullptr));
    if (!program ||
        clBuildProgram(program.get(), 1, &device.found.id, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
        return {};
    }
    return program;
}

std::string binary_of(cl_program program) {
    std::size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS) return {};
    std::string binary(size, '\0');
    char* bytes = binary.data();
    return clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr) == CL_SUCCESS ? binary : "";
}

Handle<cl_program> build_program(Device& device, const std::string& source, const std::string& options,
                                 const ProgramName& name, const std::function<bool(cl_program)>& accept,
                                 const std::string& conditions) {
    if (const LoadedImage* image = LoadedImage::of(device)) {
        const std::string id = program_id(source, options);
        if (image->description().find_program(id) == nullptr) image->refuse_absent(name.label, id, name.label);
        check(clRetainProgram(image->program(device)), "clRetainProgram");
        return Handle(image->program(device));
    }
    if (Recorder* recorder = Recorder::of(device)) {
        Handle<cl_program> program = build_from_source(device, source, options, name.label, accept, conditions);
        recorder->add_program(device, program.get(),
                              {program_id(source, options),
                               name.label,
                               source,
                               options,
                               std::string(name.manifest),
                               name.manifest.empty(),
                               false,
                               {}});
        return program;
    }
    const OfflineFiles offline(device, name.stem, source, options);
    if (const auto binary = offline.find_binary()) {
        PoclCacheGuard pocl_cache(device.traits, cache_key(device, source, options, conditions));
        Handle<cl_program> program = load_binary(device, binary->bytes, options);
        if (!program) {
            throw PortError(cu2clErrorInvalidKernelImage, device.label() + " does not accept " + binary->path.string());
        }
        if (logging(Topic::builds)) print_message("loaded " + name.label + " from " + binary->path.string());
        pocl_cache.built();
        return program;
    }
    if (is_exporting()) offline.write({});  // first, for a device that then cannot build it
    Handle<cl_program> program = build_from_source(device, source, options, name.label, accept, conditions);
    if (is_exporting()) offline.write(binary_of(program.get()));
    return program;
}

Handle<cl_program> build_from_source(Device& device, const std::string& source, const std::string& options,
                                     const std::string& label, const std::function<bool(cl_program)>& accept,
                                     const std::string& conditions) {
    const std::string key = cache_key(device, source, options, conditions);
    PoclCacheGuard pocl_cache(device.traits, key);
    const auto start = std::chrono::steady_clock::now();
    std::optional<SlowNotice> notice;
    if (system::is_terminal(system::standard_error)) {
        notice.emplace(std::chrono::seconds(2), "still building " + label + " for " + device.label());
    }
    Handle<cl_program> program;
    if (const std::optional<std::string> binary = cache_load(key)) program = load_binary(device, *binary, options);
    const bool cached = static_cast<bool>(program);
    if (!cached) {
        program = compile(device, source, options, label);
        if ((!accept || accept(program.get())) && worth_caching(device, program.get())) {
            if (const std::string binary = binary_of(program.get()); !binary.empty()) cache_store(key, binary);
        }
    }
    pocl_cache.built();
    if (logging(Topic::builds)) {
        const auto elapsed = std::chrono::steady_clock::now() - start;
        print_message((cached ? "loaded from the cache " : "built ") + label + " for " + device.label() + " in " +
                      to_string(elapsed / std::chrono::milliseconds(1)) + " ms");
    }
    return program;
}

cl_program program_with(cl_kernel kernel) {
    cl_program program = nullptr;
    check(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr), "clGetKernelInfo");
    return program;
}

std::string binary_of(cl_kernel kernel) { return binary_of(program_with(kernel)); }

}  // namespace cu2cl::runtime
