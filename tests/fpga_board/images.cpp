// The board holds one image at a time. Each loading adds a line to the file that BOARD_LOADS names, with the kernel
// that needed it. Unless BOARD_HAS_NO_COMPILER is set, a build from source stands for aoc, and has the hardware's
// limits.
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "base/system/environment.hpp"
#include "base/text.hpp"
#include "board.hpp"

namespace cu2cl::test {
namespace {

struct Image {
    /// Programs from the same bytes are one image.
    std::size_t hash;
    /// Empty for a binary.
    std::string source;
};

auto& images = *new std::map<cl_program, Image>;
std::optional<std::size_t> loaded;

const Image& image_of(cl_kernel kernel) {
    return images.at(ask<cl_program>(real.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
}

std::string name_of(cl_kernel kernel) { return ask_text(real.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME); }

cl_program from_source(cl_context context, cl_uint count, const char** texts, const std::size_t* lengths,
                       cl_int* status) {
    cl_program program = real.clCreateProgramWithSource(context, count, texts, lengths, status);
    const std::string source = ask_text(real.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    const std::scoped_lock lock(board_mutex);
    images[program] = {std::hash<std::string>()(source), source};
    return program;
}

cl_program from_binary(cl_context context, cl_uint count, const cl_device_id* devices, const std::size_t* sizes,
                       const unsigned char** binaries, cl_int* statuses, cl_int* status) {
    cl_program program = real.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
    const std::scoped_lock lock(board_mutex);
    images[program] = {std::hash<std::string_view>()({reinterpret_cast<const char*>(*binaries), *sizes}), ""};
    return program;
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             void (*notify)(cl_program, void*), void* data) {
    std::string all_options = options != nullptr ? options : "";
    if (std::scoped_lock(board_mutex), !images.at(program).source.empty()) {
        if (!system::environment("BOARD_HAS_NO_COMPILER").empty()) return CL_COMPILER_NOT_AVAILABLE;
        if (all_options.find("-cl-fp32-correctly-rounded") != std::string::npos) return CL_INVALID_BUILD_OPTIONS;
        all_options += " -cl-denorms-are-zero";
        for (const std::string& name : split("add sub xchg min max and or xor cmpxchg")) {
            all_options += replace_all(" -Datom_$=board_lacks_atom_$", "$", name);
        }
    }
    return real.clBuildProgram(program, count, devices, all_options.c_str(), notify, data);
}

/// Gives out no binary of a source, since a cache would then hide that source from local_capacity().
cl_int program_info(cl_program program, cl_program_info key, std::size_t capacity, void* data, std::size_t* size) {
    if (key == CL_PROGRAM_BINARY_SIZES) return Answer{capacity, data, size}(std::size_t{0});
    return key == CL_PROGRAM_BINARIES ? CL_SUCCESS : real.clGetProgramInfo(program, key, capacity, data, size);
}

/// What the hardware has for a __local argument. Unknown in a binary.
std::optional<std::size_t> local_capacity(cl_kernel kernel, cl_uint index) {
    const std::scoped_lock lock(board_mutex);
    const std::string& source = image_of(kernel).source;
    const std::size_t start = source.find("void " + name_of(kernel) + "(");
    if (start == std::string::npos) return std::nullopt;
    const std::string parameter = split(source.substr(start, source.find('{', start) - start), ',').at(index);
    constexpr std::string_view attribute = "local_mem_size(";
    const std::size_t at = parameter.find(attribute);
    return at == std::string::npos ? 16384 : std::strtoul(&parameter[at + attribute.size()], nullptr, 10);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    if (value == nullptr && size > sizeof(cl_mem) && size > local_capacity(kernel, index).value_or(size)) {
        return CL_INVALID_ARG_SIZE;
    }
    note_argument(kernel, index, size, value);
    return real.clSetKernelArg(kernel, index, size, value);
}

}  // namespace

void load_image_of(cl_kernel kernel) {
    if (loaded == image_of(kernel).hash) return;
    loaded = image_of(kernel).hash;
    std::ofstream(system::environment("BOARD_LOADS"), std::ios::app) << name_of(kernel) << '\n';
}

void imitate_images(cl_icd_dispatch& table) {
    table.clCreateProgramWithSource = from_source;
    table.clCreateProgramWithBinary = from_binary;
    table.clBuildProgram = build;
    table.clGetProgramInfo = program_info;
    table.clSetKernelArg = set_argument;
}

}  // namespace cu2cl::test
