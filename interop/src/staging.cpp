#include "staging.hpp"

#include <algorithm>
#include <list>
#include <map>

#include "base/errors.hpp"
#include "base/sizes.hpp"
#include "base/system/environment.hpp"
#include "cuda_kernels.hpp"
#include "external_memory.hpp"
#include "tally.hpp"

namespace cu2cl::interop {
namespace {

using std::to_string;

constexpr std::size_t default_budget = std::size_t{4} << 30U;
/// A block that this many requests have passed over belongs to no frame loop, and goes before a new one is made.
constexpr std::uint64_t requests_until_stale = 4096;
/// A block on the GPU takes 2 MiB at least, which a smaller allocation is not worth.
constexpr std::size_t least_bytes_on_gpu = std::size_t{256} << 10U;

std::size_t budget_from_environment() {
    const std::string text = system::environment("CU2CL_STAGING_BUDGET");
    try {
        return text.empty() ? default_budget : parse_size(text, "CU2CL_STAGING_BUDGET");
    } catch (const UsageError& error) {
        throw runtime::SetupError(cu2clErrorInvalidValue, error.what());
    }
}

/// Whether the driver should allocate a block's memory. A device that shares the host's memory, but keeps a copy of a
/// USE_HOST_PTR buffer, works in place only in its own; one with separate memory transfers straight from ours.
bool prefers_driver_memory(const OpenClQueue& queue) {
    return !kernels_use_host_memory(queue.device(), queue.context(), queue.get()) &&
           runtime::device_info<cl_bool>(queue.device(), CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
}

/// Whether blocks for this device can be on CUDA's present GPU. It is cleared when one could not be made.
bool& shares_gpu(const OpenClQueue& queue) {
    static auto& known = *new std::map<std::pair<cl_device_id, CUdevice>, bool>;
    const std::pair key{queue.device(), current_device()};
    const auto found = known.find(key);
    return found != known.end() ? found->second : known[key] = ExternalMemory::is_possible(queue);
}

std::unique_ptr<Block> make_block(OpenClQueue queue, std::size_t capacity, bool on_gpu) {
    if (on_gpu) {
        if (auto memory = ExternalMemory::create(queue, capacity)) {
            return std::make_unique<Block>(std::move(queue), capacity, std::move(memory));
        }
        shares_gpu(queue) = false;
    }
    const bool driver_memory = prefers_driver_memory(queue);
    return std::make_unique<Block>(std::move(queue), capacity, driver_memory);
}

class Pool {
public:
    std::unique_ptr<Block> take(OpenClQueue queue, std::size_t size, Lease::Users users) {
        const std::size_t capacity = std::max(size, whole_pages(size));
        ++requests_;
        const bool on_gpu = users == Lease::Users::devices_only && size >= least_bytes_on_gpu && shares_gpu(queue);
        const bool tight = users == Lease::Users::devices_only &&
                           kernels_use_host_memory(queue.device(), queue.context(), queue.get());
        std::unique_ptr<Block> block = take_idle(queue.context(), capacity, on_gpu);
        if (block) {
            block->restart(std::move(queue));
        } else {
            make_room(capacity);
            block = make_block(std::move(queue), capacity, on_gpu);
            report_at_exit();
        }
        block->guard(size, tight);
        tally().bytes_in_use += block->capacity();
        return block;
    }

    void give_back(std::unique_ptr<Block> block) {
        idle_.push_back({std::move(block), requests_});
        shrink_to(budget());
    }

    std::size_t budget() {
        if (!budget_) budget_ = budget_from_environment();
        return *budget_;
    }

    void set_budget(std::size_t bytes) {
        budget_ = bytes;
        shrink_to(bytes);
    }

    /// Frees idle blocks, the longest idle first.
    void shrink_to(std::size_t bytes) {
        while (!idle_.empty() && tally().bytes_held > bytes) idle_.pop_front();
    }

private:
    struct Idle {
        std::unique_ptr<Block> block;
        std::uint64_t since;
    };

    /// The best fit among those that waste at most 5%. Of equals the newest, so that a surplus goes stale.
    std::unique_ptr<Block> take_idle(cl_context context, std::size_t capacity, bool on_gpu) {
        auto best = idle_.end();
        for (auto idle = idle_.begin(); idle != idle_.end(); ++idle) {
            const std::size_t has = idle->block->capacity();
            if (idle->block->context() != context || idle->block->is_on_gpu() != on_gpu) continue;
            if (has < capacity || has - capacity > capacity / 20) continue;
            if (best == idle_.end() || has <= best->block->capacity()) best = idle;
        }
        if (best == idle_.end()) return nullptr;
        std::unique_ptr<Block> block = std::move(best->block);
        idle_.erase(best);
        return block;
    }

    void make_room(std::size_t capacity) {
        const std::size_t in_use = tally().bytes_in_use;
        if (capacity > budget() || in_use > budget() - capacity) {
            throw BudgetError(cu2clErrorMemoryAllocation, "staging needs " + to_string(capacity) + " bytes more, and " +
                                                              to_string(in_use) + " of its budget of " +
                                                              to_string(budget()) +
                                                              " are in use; raise CU2CL_STAGING_BUDGET");
        }
        while (!idle_.empty() && requests_ - idle_.front().since > requests_until_stale) idle_.pop_front();
        shrink_to(budget() - capacity);
    }

    std::list<Idle> idle_;
    std::uint64_t requests_ = 0;
    std::optional<std::size_t> budget_;
};

Pool& pool() {
    static auto& instance = *new Pool;  // Static destructors may still give blocks back.
    return instance;
}

template <class T>
T queue_info(cl_command_queue queue, cl_command_queue_info key) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    runtime::check(clGetCommandQueueInfo(queue, key, sizeof value, &value, nullptr), "clGetCommandQueueInfo");
    return value;
}

}  // namespace

bool kernels_use_host_memory(cl_device_id device, cl_context context, cl_command_queue queue) {
    static auto& known = *new std::map<cl_device_id, bool>;
    if (const auto found = known.find(device); found != known.end()) return found->second;
    const bool unified = runtime::device_info<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    return known[device] = unified && runtime::works_in_host_memory(context, queue);
}

OpenClQueue::OpenClQueue(cl_command_queue queue) {
    if (queue == nullptr || (queue_info<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) &
                             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
        throw runtime::Error(cu2clErrorInvalidValue, "sharing memory with OpenCL takes an in-order queue");
    }
    context_ = queue_info<cl_context>(queue, CL_QUEUE_CONTEXT);
    device_ = queue_info<cl_device_id>(queue, CL_QUEUE_DEVICE);
    runtime::check(clRetainCommandQueue(queue), "clRetainCommandQueue");
    queue_ = runtime::Handle(queue);
}

Block::Block(OpenClQueue queue, std::size_t capacity, bool driver_memory)
    : capacity_(capacity), queue_(std::move(queue)) {
    if (driver_memory) {
        buffer_ = runtime::create_buffer(context(), CL_MEM_ALLOC_HOST_PTR, capacity);
    } else {
        std::byte* memory = memory_.emplace(capacity).pages();
        buffer_ = runtime::create_buffer(context(), CL_MEM_USE_HOST_PTR, capacity, memory);
        pin(memory);
    }
    ++tally().allocations;
    tally().bytes_held += capacity_;
}

Block::Block(OpenClQueue queue, std::size_t capacity, std::unique_ptr<ExternalMemory> on_gpu)
    : capacity_(capacity), queue_(std::move(queue)), on_gpu_(std::move(on_gpu)) {
    tally().bytes_held += capacity_;
}

Block::~Block() {
    if (mapped_ != nullptr && !runtime::drivers_abandoned()) {
        final_call([&] {
            unmap();
            queue_.finish();
        });
    }
    unpin();
    tally().bytes_held -= capacity_;
}

/// The memory is ours or the OpenCL driver's, and not CUDA's, so it outlives cudaDeviceReset(). Copies are right
/// without pinning too, only slower.
void Block::pin(std::byte* memory) {
    if (memory == pinned_) return;
    unpin();
    pinned_ = memory;
    is_pinned_ = driver().cuMemHostRegister(memory, capacity_, CU_MEMHOSTREGISTER_PORTABLE) == CUDA_SUCCESS;
}

void Block::unpin() {
    if (std::exchange(is_pinned_, false)) driver().cuMemHostUnregister(pinned_);
}

std::byte* Block::map(std::size_t size, cl_map_flags flags) {
    if (mapped_for_ != 0 && (flags == CL_MAP_READ || mapped_for_ != CL_MAP_READ)) return mapped_;
    unmap();
    cl_int status = CL_SUCCESS;
    void* memory =
        clEnqueueMapBuffer(queue_.get(), buffer_.get(), CL_TRUE, flags, 0, size, 0, nullptr, nullptr, &status);
    runtime::check(status, "mapping a staging block");
    mapped_ = static_cast<std::byte*>(memory);
    mapped_for_ = flags;
    if (!memory_) pin(mapped_);
    return mapped_;
}

CUdeviceptr Block::map_for_cuda(std::size_t size, cl_map_flags flags) {
    if (!on_gpu_) return address_of(map(size, flags));
    on_gpu_->release(queue_.get());
    return on_gpu_->address();
}

cl_mem Block::unmap() {
    if (on_gpu_) return on_gpu_->acquire(queue_.get());
    if (mapped_ != nullptr) {
        runtime::check(clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), mapped_, 0, nullptr, nullptr),
                       "unmapping a staging block");
        mapped_ = nullptr;
        mapped_for_ = 0;
    }
    return buffer_.get();
}

void Block::settle() {
    if (on_gpu_) return on_gpu_->release(queue_.get());
    if (mapped_ == nullptr) queue_.finish();
}

void Block::guard(std::size_t size, bool tight) {
    if (!memory_) return;
    const std::size_t lead = tight ? bytes_before_guarded(size) : 0;
    if (lead != memory_->lead) {
        unmap();
        queue_.finish();
        buffer_ = runtime::create_buffer(context(), CL_MEM_USE_HOST_PTR, capacity_ - lead, memory_->pages() + lead);
        memory_->lead = lead;
    }
    memory_->limit_to(size);
}

void Block::restart(OpenClQueue queue) {
    mapped_for_ = 0;
    if (queue.get() == queue_.get()) return;
    if (!on_gpu_) unmap();
    queue_.finish();
    queue_ = std::move(queue);
}

Lease::Lease(cl_command_queue queue, std::size_t size, Users users)
    : size_(size), block_(pool().take(OpenClQueue(queue), size, users)) {}

Lease::~Lease() {
    tally().bytes_in_use -= block_->capacity();
    if (runtime::drivers_abandoned()) return;
    final_call([&] {
        block_->settle();
        pool().give_back(std::move(block_));
    });
}

std::size_t set_staging_budget(std::size_t bytes) {
    return public_call([&] {
        const Lock lock;
        const std::size_t previous = pool().budget();
        pool().set_budget(bytes);
        return previous;
    });
}

void release_idle_staging() {
    const Lock lock;
    pool().shrink_to(0);
    release_scratch();
}

}  // namespace cu2cl::interop
