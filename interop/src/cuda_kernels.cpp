#include "cuda_kernels.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"

namespace cu2cl::interop {
namespace {

constexpr const char* kernels_ptx =
#include "kernels.ptx.inc"
    ;
constexpr const char* exchange_ptx =
#include "exchange.ptx.inc"
    ;

std::string exchange_for(std::size_t word_bytes) {
    const std::string text = replace_all(exchange_ptx, "{bits}", std::to_string(8 * word_bytes));
    return replace_all(text, "{bytes}", std::to_string(word_bytes));
}

const char* ptx() {
    static const auto& text = *new std::string(kernels_ptx + exchange_for(4) + exchange_for(8));
    return text.c_str();
}

/// Bounds the GPU memory through which results come back.
constexpr std::size_t scratch_limit = std::size_t{16} << 20U;
constexpr unsigned merge_block = 256;
/// CUDA's printf cuts long strings short.
constexpr std::size_t piece_length = 255;

/// The context's own end frees the stream and the module.
struct PerContext {
    CUstream stream = nullptr;
    CUmodule module = nullptr;
    std::optional<DeviceMemory> scratch;
    std::optional<DeviceMemory> outcomes;
    std::optional<DeviceMemory> zero;
};

std::map<ContextId, PerContext>& contexts() {
    static auto& known = *new std::map<ContextId, PerContext>;  // Static destructors may still launch.
    return known;
}

template <class... Arguments>
void launch(const char* name, unsigned grid, unsigned block, CUstream stream, Arguments... arguments) {
    CUmodule& module = contexts()[current_context()].module;
    if (module == nullptr) {
        check(driver().cuModuleLoadDataEx(&module, ptx(), 0, nullptr, nullptr), "compiling cu2cl's own kernels");
    }
    CUfunction function = nullptr;
    check(driver().cuModuleGetFunction(&function, module, name), name);
    std::array<void*, sizeof...(Arguments)> pointers{&arguments...};
    check(driver().cuLaunchKernel(function, grid, 1, 1, block, 1, 1, 0, stream, pointers.data(), nullptr), name);
}

}  // namespace

CUstream own_stream() {
    CUstream& stream = contexts()[current_context()].stream;
    if (stream == nullptr) check(driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "cuStreamCreate");
    return stream;
}

void read_from_cuda(void* to, Range from) {
    copy_async(address_of(to), from.start, from.size, own_stream());
    synchronize(own_stream());
}

CUdeviceptr scratch_on_gpu(std::size_t size) {
    return DeviceMemory::reserve(contexts()[current_context()].scratch, size);
}

CUdeviceptr zero_on_gpu() {
    constexpr std::size_t size = sizeof(std::uint64_t);
    std::optional<DeviceMemory>& zero = contexts()[current_context()].zero;
    const bool is_new = !zero;
    const CUdeviceptr address = DeviceMemory::reserve(zero, size);
    if (is_new)
        copy_and_wait([&] { check(driver().cuMemsetD8Async(address, 0, size, own_stream()), "cuMemsetD8Async"); });
    return address;
}

void take_place_in(CUstream stream) { launch("do_nothing", 1, 1, stream); }

void write_changed_bytes(CUdeviceptr to, CUdeviceptr fresh, bool fresh_on_gpu, CUdeviceptr old, std::size_t size) {
    for (std::size_t offset = 0; offset < size; offset += scratch_limit) {
        const auto count = static_cast<unsigned>(std::min(size - offset, scratch_limit));
        CUdeviceptr arrived = fresh + offset;
        if (!fresh_on_gpu) {
            arrived = scratch_on_gpu(count);
            copy_async(arrived, fresh + offset, count, own_stream());
        }
        launch("write_changed", (count + merge_block - 1) / merge_block, merge_block, own_stream(), to + offset,
               arrived, old + offset, count);
    }
}

Exchange exchange_changed_words(std::span<const ChangedWords> all) {
    std::array<std::uint32_t, 3> found{};
    const CUdeviceptr outcomes = DeviceMemory::reserve(contexts()[current_context()].outcomes, sizeof found);
    check(driver().cuMemsetD8Async(outcomes, 0, sizeof found, own_stream()), "cuMemsetD8Async");
    for (const unsigned store : {0U, 1U}) {
        for (const auto& [to, fresh, old, count, word_bytes] : all) {
            const auto blocks = static_cast<unsigned>((count + merge_block - 1) / merge_block);
            launch(word_bytes == 8 ? "exchange_64" : "exchange_32", blocks, merge_block, own_stream(), to, fresh, old,
                   count, outcomes, store);
        }
    }
    read_from_cuda(found.data(), {outcomes, sizeof found});
    const auto [clash_before, clash_while_storing, any_stored] = found;
    if (clash_before == 0 && clash_while_storing == 0) return Exchange::stored;
    return any_stored != 0 ? Exchange::torn : Exchange::refused;
}

void print_in_stream(const std::string& text, CUstream stream) {
    if (text.empty()) return;
    constexpr std::size_t stride = piece_length + 1;
    const std::size_t count = (text.size() + piece_length - 1) / piece_length;
    std::string pieces(count * stride, '\0');
    for (std::size_t i = 0; i < count; ++i) text.copy(&pieces[i * stride], piece_length, i * piece_length);
    // Nothing here may wait for the GPU, since that is when CUDA prints.
    CUdeviceptr on_device = 0;
    check(driver().cuMemAllocAsync(&on_device, pieces.size(), stream), "cuMemAllocAsync");
    try {
        copy_async(on_device, address_of(pieces.data()), pieces.size(), stream);
        launch("print_pieces", 1, 1, stream, on_device, stride, count);
    } catch (const runtime::Error&) {
        driver().cuMemFreeAsync(on_device, stream);
        throw;
    }
    driver().cuMemFreeAsync(on_device, stream);
}

void fail_in_stream(bool assertion, CUstream stream) { launch(assertion ? "fail_assert" : "fail_trap", 1, 1, stream); }

void release_scratch() {
    for (auto& [id, context] : contexts()) {
        context.scratch.reset();
        context.outcomes.reset();
        // CUDA waits for the kernels that may still read it.
        context.zero.reset();
    }
}

}  // namespace cu2cl::interop
