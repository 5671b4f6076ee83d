// Programs, from source and from binaries.
#include <algorithm>
#include <cctype>

#include "base/system/descriptor.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "driver/executable.hpp"
#include "driver/objects.hpp"

std::shared_ptr<cu2cl::dsp::Executable> _cl_program::built_executable() {
    const std::lock_guard lock(mutex);
    cu2cl::dsp::require(status == CL_BUILD_SUCCESS, CL_INVALID_PROGRAM_EXECUTABLE);
    return executable;
}

namespace cu2cl::dsp {
namespace {

// Clang knows these under the same names.
constexpr std::string_view passed_options[] = {"-w",
                                               "-Werror",
                                               "-cl-std=CL1.1",
                                               "-cl-std=CL1.2",
                                               "-cl-single-precision-constant",
                                               "-cl-fp32-correctly-rounded-divide-sqrt",
                                               "-cl-mad-enable",
                                               "-cl-no-signed-zeros",
                                               "-cl-unsafe-math-optimizations",
                                               "-cl-finite-math-only",
                                               "-cl-fast-relaxed-math",
                                               "-cl-kernel-arg-info"};
// Hints that change no result here.
constexpr std::string_view ignored_options[] = {"-g", "-cl-opt-disable", "-cl-strict-aliasing", "-cl-denorms-are-zero"};

std::vector<std::string> split_words(std::string_view text) {
    std::vector<std::string> words;
    bool in_word = false, in_quotes = false;
    for (size_t at = 0; at < text.size(); ++at) {
        const bool is_gap = !in_quotes && std::isspace(static_cast<unsigned char>(text[at])) != 0;
        if (!is_gap && !in_word) words.emplace_back();
        in_word = !is_gap;
        if (text.substr(at).starts_with("\\\"")) {
            words.back() += text[++at];
        } else if (text[at] == '"') {
            in_quotes = !in_quotes;
        } else if (in_word) {
            words.back() += text[at];
        }
    }
    if (in_quotes) throw Error(CL_INVALID_BUILD_OPTIONS, "a quotation in the build options does not end");
    return words;
}

std::vector<std::string> compiler_command(std::string_view options) {
    std::vector<std::string> command = {compiler_path()};
    const std::vector<std::string> words = split_words(options);
    for (size_t index = 0; index < words.size(); ++index) {
        std::string word = words[index];
        if ((word == "-D" || word == "-I") && index + 1 < words.size()) word += words[++index];
        const bool has_value = word.size() > 2 && (word.starts_with("-D") || word.starts_with("-I"));
        if (has_value || std::ranges::count(passed_options, word) != 0) {
            command.push_back(word);
        } else if (std::ranges::count(ignored_options, word) == 0) {
            throw Error(CL_INVALID_BUILD_OPTIONS, "the DSP does not have the build option '" + word + "'");
        }
    }
    return command;
}

Binary compile(const std::string& source, std::string_view options, std::string& log) {
    const system::MemoryFile input(source), output, messages;
    const system::Command command{compiler_command(options),
                                  {{system::standard_input, input.number()},
                                   {system::standard_output, output.number()},
                                   {system::standard_error, messages.number()}},
                                  system::Inheritance::environment};
    if (!system::is_executable(compiler_path()))
        throw Error(CL_COMPILER_NOT_AVAILABLE, compiler_path() + " is missing");
    system::Process(command).wait();
    log = messages.contents();
    const std::string bytes = output.contents();
    require(!bytes.empty(), CL_BUILD_PROGRAM_FAILURE);
    std::optional<Binary> binary = parse_binary(bytes);
    if (!binary) throw Error(CL_BUILD_PROGRAM_FAILURE, compiler_path() + " is not of this driver's version");
    return std::move(*binary);
}

cl_program create_from_source(cl_context context, cl_uint count, const char** strings, const size_t* lengths) {
    auto program = Ref<_cl_program>::make();
    program->context = Ref(checked(context));
    require(count > 0 && strings != nullptr, CL_INVALID_VALUE);
    std::string& source = program->source.emplace();
    for (cl_uint index = 0; index < count; ++index) {
        require(strings[index] != nullptr, CL_INVALID_VALUE);
        source.append(strings[index],
                      lengths != nullptr && lengths[index] != 0 ? lengths[index] : std::strlen(strings[index]));
    }
    return program.hand_over();
}

cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id* devices, const size_t* lengths,
                              const unsigned char** binaries, cl_int* binary_status) {
    auto program = Ref<_cl_program>::make();
    program->context = Ref(checked(context));
    check_devices(count, devices);
    require(count == 1 && lengths != nullptr && binaries != nullptr && lengths[0] > 0 && binaries[0] != nullptr,
            CL_INVALID_VALUE);
    std::optional<Binary> binary = parse_binary({reinterpret_cast<const char*>(binaries[0]), lengths[0]});
    if (binary_status != nullptr) binary_status[0] = binary ? CL_SUCCESS : CL_INVALID_BINARY;
    require(binary.has_value(), CL_INVALID_BINARY);
    program->executable = std::make_shared<Executable>(std::move(*binary));
    return program.hand_over();
}

void build_locked(_cl_program& program, const char* options) {
    const std::lock_guard lock(program.mutex);
    require(program.live_kernels == 0, CL_INVALID_OPERATION);
    program.options = options != nullptr ? options : "";
    program.log.clear();
    program.status = CL_BUILD_ERROR;
    if (program.source) {
        program.executable.reset();
        try {
            program.executable = std::make_shared<Executable>(compile(*program.source, program.options, program.log));
        } catch (const std::exception& error) {
            program.log += error.what();
            throw;
        }
    }
    program.status = CL_BUILD_SUCCESS;
}

void build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
           void (*notify)(cl_program, void*), void* notify_data) {
    checked(program);
    check_devices(count, devices);
    require(notify != nullptr || notify_data == nullptr, CL_INVALID_VALUE);
    const cl_int status = status_of([&] { build_locked(*program, options); });
    if (notify != nullptr) notify(program, notify_data);
    require(status == CL_SUCCESS, status);
}

std::string binary_bytes(_cl_program& program) {
    const std::lock_guard lock(program.mutex);
    return program.executable ? serialize(program.executable->binary()) : std::string();
}

std::string kernel_names(const Binary& binary) {
    std::string names;
    for (const KernelInfo& kernel : binary.kernels) names += (names.empty() ? "" : ";") + kernel.name;
    return names;
}

void get_program_info(cl_program handle, cl_program_info name, size_t capacity, void* data, size_t* size) {
    _cl_program& program = checked(handle);
    const Answer answer{capacity, data, size};
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return answer.value<cl_uint>(program.references);
    case CL_PROGRAM_CONTEXT: return answer.value<cl_context>(program.context.get());
    case CL_PROGRAM_NUM_DEVICES: return answer.value<cl_uint>(1);
    case CL_PROGRAM_DEVICES: return answer.value<cl_device_id>(the_device());
    case CL_PROGRAM_SOURCE: return answer.text(program.source.value_or(""));
    case CL_PROGRAM_NUM_KERNELS: return answer.value<size_t>(program.built_executable()->binary().kernels.size());
    case CL_PROGRAM_KERNEL_NAMES: return answer.text(kernel_names(program.built_executable()->binary()));
    case CL_PROGRAM_BINARY_SIZES: return answer.value<size_t>(binary_bytes(program).size());
    case CL_PROGRAM_BINARIES: {
        // Here `data` is an input: it holds the address to copy the binary to.
        char* destination = data != nullptr && capacity >= sizeof(char*) ? *static_cast<char**>(data) : nullptr;
        if (destination != nullptr) binary_bytes(program).copy(destination, std::string::npos);
        return answer.value<char*>(destination);
    }
    default: throw Error(CL_INVALID_VALUE);
    }
}

void get_build_info(cl_program handle, cl_device_id device, cl_program_build_info name, size_t capacity, void* data,
                    size_t* size) {
    _cl_program& program = checked(handle);
    checked(device);
    const std::lock_guard lock(program.mutex);
    const Answer answer{capacity, data, size};
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return answer.value<cl_build_status>(program.status);
    case CL_PROGRAM_BUILD_OPTIONS: return answer.text(program.options);
    case CL_PROGRAM_BUILD_LOG: return answer.text(program.log);
    case CL_PROGRAM_BINARY_TYPE:
        return answer.value<cl_program_binary_type>(program.executable ? CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                                                                       : CL_PROGRAM_BINARY_TYPE_NONE);
    default: throw Error(CL_INVALID_VALUE);
    }
}

}  // namespace

void add_program_calls(cl_icd_dispatch& table) {
    table.clCreateProgramWithSource = entry<create_from_source>;
    table.clCreateProgramWithBinary = entry<create_from_binary>;
    table.clRetainProgram = entry<retain<_cl_program>>;
    table.clReleaseProgram = entry<release<_cl_program>>;
    table.clBuildProgram = entry<build>;
    table.clGetProgramInfo = entry<get_program_info>;
    table.clGetProgramBuildInfo = entry<get_build_info>;
}

}  // namespace cu2cl::dsp
