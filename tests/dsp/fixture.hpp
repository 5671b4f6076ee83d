// An OpenCL context and queue on one device, with short ways to build and run a kernel.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <gmock/gmock.h>

#include <CL/opencl.hpp>
#include <functional>
#include <string>
#include <vector>

class Device {
public:
    /// Throws if no platform's name contains `platform_name`.
    explicit Device(const std::string& platform_name = "Hexagon");
    Device(const Device&) = delete;

    /// Throws the build log.
    cl::Program build(const std::string& source, const std::string& options = "") const;

    /// The kernel named `k`.
    cl::Kernel kernel(const std::string& source) const { return {build(source), "k"}; }

    template <class T>
    cl::Buffer buffer(std::vector<T> values) const {
        return {context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data()};
    }

    template <class T>
    cl::Buffer zeros(size_t count) const {
        return buffer(std::vector<T>(count));
    }

    template <class T>
    std::vector<T> read(const cl::Buffer& from) const {
        std::vector<T> values(from.getInfo<CL_MEM_SIZE>() / sizeof(T));
        queue.enqueueReadBuffer(from, CL_TRUE, 0, values.size() * sizeof(T), values.data());
        return values;
    }

    template <class... Arguments>
    cl::Event launch(const cl::Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local,
                     const Arguments&... arguments) const {
        [[maybe_unused]] cl_uint index = 0;
        (cl::Kernel(kernel).setArg(index++, arguments), ...);
        cl::Event event;
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, &event);
        return event;
    }

    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    std::string reports;  // what the driver has told the context's callback
};

class Dsp : public testing::Test, public Device {};

/// The OpenCL error that `action` throws, or CL_SUCCESS.
cl_int error_of(const std::function<void()>& action);

/// Waits for the event, and returns its status.
cl_int outcome(const cl::Event& event);

/// 0, 1, 2, ...
std::vector<int> counting(size_t count);
