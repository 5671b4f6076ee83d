// Notes what a run builds and launches on an FPGA, for `cu2cl board`. Guarded by runtime_mutex().
#pragma once

#include <list>
#include <map>

#include "core/device/device.hpp"
#include "format/image.hpp"

namespace cu2cl::runtime {

class Recorder {
public:
    /// Null unless `cu2cl board` has started this process.
    static Recorder* active();
    /// Null also if the device is no FPGA.
    static Recorder* of(const Device& device);

    /// `built` is the program as it is, without counters.
    void add_program(Device& device, cl_program built, format::ImageProgram program);
    /// The program to take a kernel of `built` from: a twin that counts its traffic, or else that itself.
    cl_program program_for(cl_program built, const std::string& kernel);
    /// Gives a kernel its counters. Null for one that is not recorded.
    format::ImageKernel* prepare_launch(cl_kernel kernel);
    /// For a kernel that prepare_launch() has known.
    format::ImageKernel& record_of(cl_kernel kernel);
    format::ImageProgram& program_of(cl_kernel kernel);

    /// Writes the record, once all work has ended, and releases its handles.
    void finish();

private:
    struct Kernel {
        format::ImageKernel record;
        Handle<cl_mem> traffic;
    };

    struct Program {
        Device* device;
        format::ImageProgram record;
        bool has_tried_twin = false;
        Handle<cl_program> twin{};
        std::map<std::string, Kernel> kernels{};
    };

    Program* find(cl_program handle);
    static Kernel& kernel_of(Program& program, const std::string& name);

    std::list<Program> programs_;
    /// Retained, so that no other program gets the address.
    std::vector<std::pair<Handle<cl_program>, Program*>> built_;
};

}  // namespace cu2cl::runtime
