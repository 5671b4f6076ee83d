#include "plan.hpp"

#include <cu2cl/internal/library.hpp>
#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "parallel_transform.hpp"
#include "serial_transform.hpp"
#include "streaming_transform.hpp"

namespace cu2cl::fft {
namespace {

/// The name by which CU2CL_ROUTE moves the transforms.
constexpr const char* library = "cufft";

enum Slot : std::size_t { input_operand, output_operand, scratch_operand, work_operand };

void check(cu2clError_t status, const char* cause) {
    switch (status) {
    case cu2clSuccess: return;
    case cu2clErrorMemoryAllocation: throw Error(CU2CLFFT_ALLOC_FAILED);
    case cu2clErrorNoDevice: throw Error(CU2CLFFT_SETUP_FAILED);
    default: throw Error(CU2CLFFT_EXEC_FAILED, cause);
    }
}

/// Turns the runtime's errors into the library's.
template <class Call>
auto checked(const Call& call) {
    try {
        return call();
    } catch (const runtime::Error& error) {
        check(error.code(), error.what());
        throw;
    }
}

/// Calls `action(device)` in the order of `stream`, with `buffers` filled in. It may throw.
template <class Action>
void on_device(const char* route, cu2clStream_t stream, std::span<cu2clNativeBuffer> buffers, const Action& action) {
    checked([&] { runtime::enqueue_native(route, stream, buffers, action); });
}

/// Under its own name, the library leaves a device that cannot compile. But an FPGA's image can hold streaming kernels.
const char* route_for(const Problem& problem) {
    const runtime::LibraryHome home = checked([] { return runtime::home_of(library); });
    if (!home.traits.wants_streaming_fft) return library;
    const std::string obstacle = obstacle_to_streaming(problem);
    if (obstacle.empty()) return home.is_routed ? library : nullptr;
    runtime::print_message_once("note: the FFT of " + describe(problem) + " has no kernels for an FPGA, because " +
                                obstacle + "; it takes general ones, which are built at run time");
    return library;
}

void require_fit(cl_device_id device, const Problem& problem) {
    if (problem.doubles() && !runtime::has_doubles(device)) {
        throw Error(CU2CLFFT_NOT_SUPPORTED,
                    "this device has no double precision; CU2CL_ROUTE=cufft=DEVICE picks another");
    }
    if (product(problem.core_extents()) * problem.complex_bytes() >
        runtime::device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)) {
        throw Error(CU2CLFFT_ALLOC_FAILED, "the transform is larger than this device's largest buffer");
    }
}

std::unique_ptr<Transform> transform_for(cl_device_id device, const Problem& problem) {
    const runtime::DriverTraits& traits = runtime::traits_of(device);
    if (traits.wants_serial_fft) return std::make_unique<SerialTransform>(problem);
    if (traits.wants_streaming_fft && obstacle_to_streaming(problem).empty()) {
        return std::make_unique<StreamingTransform>(problem);
    }
    return std::make_unique<ParallelTransform>(problem);
}

std::unique_ptr<runtime::Scratch> allocate(std::size_t bytes) {
    return checked([&] { return std::make_unique<runtime::Scratch>(bytes); });
}

bool aligned(const void* pointer, std::size_t bytes) { return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0; }

Location locate(const cu2clNativeBuffer& buffer, std::uint64_t bytes, std::size_t element_bytes, const char* what) {
    if (buffer.size < bytes) {
        throw Error(CU2CLFFT_EXEC_FAILED, std::string("the ") + what + " takes " + std::to_string(bytes) +
                                              " bytes, but its allocation ends after " + std::to_string(buffer.size));
    }
    if (buffer.offset % element_bytes != 0) throw Error(CU2CLFFT_INVALID_VALUE);
    return {buffer.buffer, buffer.offset};
}

}  // namespace

const Problem& Plan::problem() const {
    if (!problem_) throw Error(CU2CLFFT_INVALID_PLAN);
    return *problem_;
}

void Plan::make(const Problem& problem) {
    if (problem_) throw Error(CU2CLFFT_INVALID_PLAN);
    const runtime::SideStream aside;
    route_ = route_for(problem);
    on_device(route_, aside.get(), {}, [&](const cu2clNativeQueue& device) {
        require_fit(device.device, problem);
        if (auto_allocation_ && problem.work_bytes() > 0) own_area_ = allocate(problem.work_bytes());
        transform_ = transform_for(device.device, problem);
        scratch_ = allocate(std::max<std::size_t>(transform_->scratch_bytes(), 1));
        // A complex plan builds its inverse on first use, since many programs never need it.
        transform_->prepare(device, problem.to_real() ? CU2CLFFT_INVERSE : CU2CLFFT_FORWARD);
    });
    problem_ = problem;
}

void Plan::set_work_area(void* area) {
    if (!aligned(area, problem().complex_bytes())) throw Error(CU2CLFFT_INVALID_VALUE);
    given_area_ = area;
    if (area != nullptr) own_area_.reset();
}

// cuFFT needs no area for many plans that need one here, so a missing one is allocated, not refused.
void* Plan::own_area() {
    if (!own_area_) own_area_ = allocate(problem_->work_bytes());
    return own_area_->get();
}

Plan::Execution Plan::prepare(cu2clfftType type, const void* input, void* output, int direction) const {
    const Problem& planned = problem();
    if (type != planned.type()) throw Error(CU2CLFFT_INVALID_PLAN, "the plan was made for another type of transform");
    if (direction != CU2CLFFT_FORWARD && direction != CU2CLFFT_INVERSE) throw Error(CU2CLFFT_INVALID_VALUE);
    if (input == nullptr || output == nullptr) throw Error(CU2CLFFT_EXEC_FAILED, "the input or the output is null");
    return {input, output, direction, given_area_};
}

void Plan::execute(const Execution& call, cu2clStream_t stream) {
    const bool in_place = call.input == call.output;
    const bool in_output = problem().works_in_output(in_place);
    void* area = in_output || call.work_area != nullptr ? call.work_area : own_area();
    std::array<cu2clNativeBuffer, 4> buffers = {{{call.input, cu2clNativeRead, nullptr, 0, 0},
                                                 {call.output, cu2clNativeWrite, nullptr, 0, 0},
                                                 {scratch_->get(), cu2clNativeWrite, nullptr, 0, 0},
                                                 {area, cu2clNativeWrite, nullptr, 0, 0}}};
    on_device(route_, stream, std::span(buffers).first(in_output ? work_operand : buffers.size()),
              [&](const cu2clNativeQueue& device) { enqueue(device, buffers.data(), in_place, call.direction); });
}

void Plan::enqueue(const cu2clNativeQueue& device, const cu2clNativeBuffer* buffers, bool in_place, int direction) {
    const Array input = problem_->input(in_place);
    const Array output = problem_->output(in_place);
    Operands operands{locate(buffers[input_operand], input.bytes(), input.element_bytes, "input"),
                      locate(buffers[output_operand], output.bytes(), output.element_bytes, "output"),
                      {},
                      {buffers[scratch_operand].buffer, buffers[scratch_operand].offset},
                      in_place};
    if (!problem_->works_in_output(in_place)) {
        operands.work_area =
            locate(buffers[work_operand], problem_->work_bytes(), problem_->complex_bytes(), "work area");
    }
    transform_->enqueue(device, operands, direction);
}

}  // namespace cu2cl::fft
