#include "fixture.hpp"

#include <cstdlib>
#include <numeric>
#include <stdexcept>

namespace {

cl::Device find_device(const std::string& platform_name) {
    // The loader reads this once. Loading PoCL is slow, so it is left out unless it will be needed.
    const bool needs_pocl = testing::UnitTest::GetInstance()->test_to_run_count() > 1 || platform_name != "Hexagon";
    setenv("OCL_ICD_VENDORS", needs_pocl ? VENDORS "with-pocl/" : VENDORS, 1);
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        if (platform.getInfo<CL_PLATFORM_NAME>().find(platform_name) == std::string::npos) continue;
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        return devices.at(0);
    }
    throw std::runtime_error("no OpenCL platform is named " + platform_name);
}

void append_report(const char* message, const void*, size_t, void* reports) {
    *static_cast<std::string*>(reports) += message;
}

}  // namespace

Device::Device(const std::string& platform_name)
    : device(find_device(platform_name)),
      context(device, nullptr, append_report, &reports),
      queue(context, device, CL_QUEUE_PROFILING_ENABLE) {}

cl::Program Device::build(const std::string& source, const std::string& options) const {
    const cl::Program program(context, source);
    if (error_of([&] { program.build(options.c_str()); }) != CL_SUCCESS) {
        throw std::runtime_error(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    }
    return program;
}

cl_int error_of(const std::function<void()>& action) {
    try {
        action();
        return CL_SUCCESS;
    } catch (const cl::Error& error) {
        return error.err();
    }
}

cl_int outcome(const cl::Event& event) {
    error_of([&] { event.wait(); });
    return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
}

std::vector<int> counting(size_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}
