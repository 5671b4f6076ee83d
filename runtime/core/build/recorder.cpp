#include "core/build/recorder.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>

#include "base/system/descriptor.hpp"
#include "base/system/environment.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "board/records.hpp"
#include "core/build/programs.hpp"

namespace cu2cl::runtime {
namespace {

/// Bytes read, and bytes written.
using Traffic = std::array<cl_ulong, 2>;

/// Each of its kernels takes one more argument, for the counters. Empty if the translator cannot do that.
std::string counting_source(const format::ImageProgram& program) {
    const std::string translator = system::environment(format::record_translator_variable);
    if (translator.empty()) return {};
    std::vector<std::string> arguments{translator, "--count-traffic"};
    for (const std::string& option : board::options_of(program)) {
        if (option.starts_with("-D")) arguments.push_back(option);
    }
    const system::MemoryFile source(program.source);
    const system::MemoryFile result;
    system::Process process({arguments,
                             {{system::standard_input, source.number()}, {system::standard_output, result.number()}},
                             system::Inheritance::environment});
    return process.wait().value_or(system::Outcome{}).exit_status == 0 ? result.contents() : "";
}

}  // namespace

Recorder* Recorder::active() {
    // It is used at exit.
    static Recorder* const recorder =
        system::environment(format::record_folder_variable).empty() ? nullptr : new Recorder;
    return recorder;
}

Recorder* Recorder::of(const Device& device) { return device.is_fpga() ? active() : nullptr; }

void Recorder::add_program(Device& device, cl_program built, format::ImageProgram program) {
    auto known = std::ranges::find(programs_, program.id, [](const Program& other) { return other.record.id; });
    if (known == programs_.end()) known = programs_.insert(known, Program{&device, std::move(program)});
    check(clRetainProgram(built), "clRetainProgram");
    built_.emplace_back(Handle(built), &*known);
}

Recorder::Program* Recorder::find(cl_program handle) {
    for (const auto& [built, program] : built_) {
        if (built.get() == handle || program->twin.get() == handle) return program;
    }
    return nullptr;
}

Recorder::Kernel& Recorder::kernel_of(Program& program, const std::string& name) {
    Kernel& kernel = program.kernels[name];
    kernel.record.program = program.record.id;
    kernel.record.name = name;
    return kernel;
}

cl_program Recorder::program_for(cl_program built, const std::string& kernel) {
    Program* program = find(built);
    if (program == nullptr) return built;
    kernel_of(*program, kernel);
    const format::ImageProgram& record = program->record;
    if (!std::exchange(program->has_tried_twin, true)) {
        if (const std::string source = counting_source(record); source.empty()) {
            print_message("warning: the traffic of " + record.label + " is not counted");
        } else {
            program->twin =
                build_from_source(*program->device, source, record.options, "the counters of " + record.label);
        }
    }
    return program->twin ? program->twin.get() : built;
}

format::ImageKernel* Recorder::prepare_launch(cl_kernel kernel) {
    cl_program handle = program_with(kernel);
    Program* program = find(handle);
    if (program == nullptr) return nullptr;
    Kernel& known = kernel_of(*program, kernel_name(kernel));
    if (handle != program->twin.get()) return &known.record;
    if (!known.traffic) {
        Traffic none{};
        known.traffic = create_buffer(program->device->context(), CL_MEM_COPY_HOST_PTR, sizeof none, none.data());
    }
    cl_uint arguments = 0;
    cl_mem traffic = known.traffic.get();
    check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, nullptr), "clGetKernelInfo");
    check(clSetKernelArg(kernel, arguments - 1, sizeof(cl_mem), &traffic), "clSetKernelArg");
    return &known.record;
}

format::ImageKernel& Recorder::record_of(cl_kernel kernel) {
    return kernel_of(*find(program_with(kernel)), kernel_name(kernel)).record;
}

format::ImageProgram& Recorder::program_of(cl_kernel kernel) { return find(program_with(kernel))->record; }

void Recorder::finish() {
    format::Image record;
    for (Program& program : programs_) {
        const std::size_t before = record.kernels.size();
        for (auto& [name, kernel] : program.kernels) {
            // A module's kernel is also built to answer a question about it. A library will ask for its own again.
            if (kernel.record.launches == 0 && !program.record.keeps_names) continue;
            Traffic traffic{};
            if (kernel.traffic)
                program.device->side_queue().read(kernel.traffic.get(), 0, sizeof traffic, traffic.data());
            kernel.record.is_counted = static_cast<bool>(kernel.traffic);
            kernel.record.bytes_read = traffic[0];
            kernel.record.bytes_written = traffic[1];
            record.kernels.push_back(kernel.record);
        }
        program.record.is_foreign = program.record.keeps_names && program.kernels.empty();
        if (program.record.is_foreign || record.kernels.size() != before) record.programs.push_back(program.record);
        program.twin = {};
        for (auto& [name, kernel] : program.kernels) kernel.traffic = {};
    }
    built_.clear();
    const std::filesystem::path folder = system::environment(format::record_folder_variable);
    system::write_files({{folder / (std::to_string(system::process_id()) + ".json"), format::image_text(record)}});
}

}  // namespace cu2cl::runtime
