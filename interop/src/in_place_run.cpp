#include "in_place_run.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <map>

#include "base/system/environment.hpp"
#include "cuda_kernels.hpp"
#include "external_memory.hpp"
#include "opencl_ptx.hpp"
#include "reach.hpp"
#include "residency.hpp"

namespace cu2cl::interop {
namespace {

using runtime::ArgumentInfo;
using runtime::ArgumentKind;

constexpr std::uint32_t log_words = 2U << 20U;
constexpr std::size_t local_alignment = 128;
/// With this many, a block of any size fits.
constexpr std::uintptr_t fewest_registers = 64;

bool can_run_in_place(const runtime::RoutedKernel& kernel) {
    if (system::environment("CU2CL_GPU_QUEUE") == "1") return false;
    static auto& known = *new std::map<std::pair<runtime::Device*, CUdevice>, bool>;
    const auto [entry, is_new] = known.try_emplace({kernel.device, current_device()});
    if (is_new) entry->second = is_cudas_gpu(runtime::side_queue(*kernel.device).device);
    // Only forms for other devices have further kinds.
    using enum ArgumentKind;
    static constexpr std::array kinds{value,          buffer, buffer_offset, variable,
                                      dynamic_shared, local,  pointer_table, log};
    const auto is_known = [](const ArgumentInfo& argument) { return std::ranges::count(kinds, argument.kind) != 0; };
    return entry->second && kernel.info->loop_axes == 0 && !kernel.info->loops_over_block &&
           std::ranges::all_of(kernel.info->arguments, is_known);
}

class Arguments {
public:
    Arguments(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel, const runtime::Geometry& geometry,
              void* const* parameters)
        : words_(kernel.info->arguments.size()) {
        for (const ArgumentInfo& argument : kernel.info->arguments) {
            std::uint64_t& word = words_[pointers.size()];
            pointers.push_back(argument.kind == ArgumentKind::value ? parameters[argument.parameter] : &word);
            switch (argument.kind) {
            case ArgumentKind::buffer: word = runtime::pointer_of(argument, parameters); break;
            case ArgumentKind::variable: word = variable_address(cuda, kernel, argument); break;
            case ArgumentKind::dynamic_shared: word = place_local(geometry.shared_bytes + argument.size); break;
            case ArgumentKind::local: word = place_local(argument.size); break;
            // A table with no rows leaves every address as it is.
            case ArgumentKind::pointer_table: word = zero_on_gpu(); break;
            case ArgumentKind::log: word = start_log(); break;
            default: break;
            }
        }
    }

    bool are_aligned() const {
        return std::ranges::all_of(words_, [](std::uint64_t word) { return word % 16 == 0; });
    }

    runtime::KernelOutput read_log(CUstream stream) const {
        runtime::KernelOutput output;
        if (log_ == 0) return output;
        synchronize(stream);
        runtime::LogHeader header{};
        read_from_cuda(&header, {log_, sizeof header});
        std::vector<std::uint32_t> records(std::min(header.requested, log_words));
        if (!records.empty()) read_from_cuda(records.data(), {log_ + sizeof header, std::span(records).size_bytes()});
        runtime::read_log(header, records, output);
        return output;
    }

    std::vector<void*> pointers;
    std::size_t shared_bytes = 0;

private:
    CUdeviceptr start_log() {
        static constexpr runtime::LogHeader header{0, log_words, 0, 0};
        log_ = scratch_on_gpu(sizeof header + log_words * sizeof(std::uint32_t));
        copy_and_wait([&] { copy_async(log_, address_of(&header), sizeof header, own_stream()); });
        return log_;
    }

    std::size_t place_local(std::size_t bytes) {
        const std::size_t offset = (shared_bytes + local_alignment - 1) / local_alignment * local_alignment;
        shared_bytes = offset + bytes;
        return offset;
    }

    std::vector<std::uint64_t> words_;
    CUdeviceptr log_ = 0;
};

/// Null if CUDA does not take the code. The context's own end frees the module.
CUfunction load(cl_kernel compiled, const std::string& entry, bool is_lean) {
    const std::string ptx = ptx_for_cuda(runtime::binary_of(compiled));
    CUjit_option option = CU_JIT_MAX_REGISTERS;
    void* registers = reinterpret_cast<void*>(fewest_registers);
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    if (!ptx.empty() &&
        driver().cuModuleLoadDataEx(&module, ptx.c_str(), is_lean ? 1 : 0, &option, &registers) == CUDA_SUCCESS) {
        check(driver().cuModuleGetFunction(&function, module, entry.c_str()), "cuModuleGetFunction");
    }
    return function;
}

struct Loaded {
    /// Once that has gone, another kernel may have the same handle.
    std::weak_ptr<runtime::Program> program;
    CUfunction function = nullptr;
};

CUfunction& function_for(const runtime::RoutedKernel& kernel, cl_kernel compiled) {
    static auto& all = *new std::map<std::pair<ContextId, cl_kernel>, Loaded>;  // Static destructors may still launch.
    Loaded& loaded = all[{current_context(), compiled}];
    if (loaded.program.expired()) loaded = {kernel.program, load(compiled, kernel.info->entry, false)};
    return loaded.function;
}

CUresult launch(CUfunction function, const runtime::Geometry& geometry, Arguments& arguments, CUstream stream) {
    const auto shared_bytes = static_cast<unsigned>(arguments.shared_bytes);
    if (shared_bytes != 0) {
        check(driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          static_cast<int>(shared_bytes)),
              "asking for shared memory");
    }
    const auto& [grid, block, requested_bytes] = geometry;
    return driver().cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], shared_bytes,
                                   stream, arguments.pointers.data(), nullptr);
}

}  // namespace

bool is_asynchronous(const runtime::RoutedKernel& kernel) {
    return kernel.info->find(ArgumentKind::log) == nullptr && can_run_in_place(kernel);
}

std::optional<runtime::KernelOutput> run_in_place(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                                                  const runtime::Geometry& geometry, void* const* parameters,
                                                  CUstream stream) {
    if (!can_run_in_place(kernel)) return std::nullopt;
    evict_all();
    const std::string& name = kernel.info->name;
    Arguments arguments(cuda, kernel, geometry, parameters);
    cl_kernel compiled = runtime::kernel_for_plain_pointers(kernel, geometry, arguments.are_aligned());
    CUfunction& function = function_for(kernel, compiled);
    if (function == nullptr) {
        runtime::print_message_once("note: CUDA cannot load what the OpenCL driver has made of kernel " + name +
                                    ", so its launches are staged");
        return std::nullopt;
    }
    CUresult status = launch(function, geometry, arguments, stream);
    if (status == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES) {
        // The driver's compiler may take more registers than nvcc did.
        if (CUfunction lean = load(compiled, kernel.info->entry, true))
            status = launch(function = lean, geometry, arguments, stream);
    }
    check(status, ("launching kernel " + name).c_str());
    if (runtime::logging(runtime::Topic::launches)) {
        runtime::print_message("launched " + name + " on gpu, " + kernel.form->manifest.target +
                               " form, in CUDA's context");
    }
    return arguments.read_log(stream);
}

}  // namespace cu2cl::interop
