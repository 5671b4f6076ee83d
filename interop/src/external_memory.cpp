#include "external_memory.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/system/descriptor.hpp"
#include "tally.hpp"

namespace cu2cl::interop {
namespace {

std::map<CUdeviceptr, ExternalMemory*>& imported() {
    static auto& all = *new std::map<CUdeviceptr, ExternalMemory*>;  // Static buffers go after it would.
    return all;
}

}  // namespace

bool is_cudas_gpu(cl_device_id device) {
    if (!runtime::has_extension(device, "cl_khr_device_uuid")) return false;
    CUuuid uuid{};
    check(driver().cuDeviceGetUuid(&uuid, current_device()), "cuDeviceGetUuid");
    const auto other = runtime::device_info<std::array<char, sizeof uuid.bytes>>(device, CL_DEVICE_UUID_KHR);
    return std::equal(other.begin(), other.end(), uuid.bytes);
}

bool ExternalMemory::is_possible(const OpenClQueue& queue) {
    return runtime::has_extension(queue.device(), "cl_khr_external_memory_opaque_fd") && is_cudas_gpu(queue.device());
}

std::unique_ptr<ExternalMemory> ExternalMemory::create(const OpenClQueue& queue, std::size_t size) {
    if (!is_possible(queue)) return nullptr;
    auto memory = std::make_unique<ExternalMemory>();
    if (!memory->allocate(size) || !memory->import(queue)) return nullptr;
    imported()[memory->address()] = memory.get();
    ++tally().allocations;
    return memory;
}

ExternalMemory* ExternalMemory::find(CUdeviceptr address, cl_context context) {
    const auto found = imported().find(address);
    return found != imported().end() && found->second->context_ == context ? found->second : nullptr;
}

bool ExternalMemory::allocate(std::size_t size) {
    const Driver& api = driver();
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, current_device()};
    std::size_t unit = 0;
    if (api.cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM) != CUDA_SUCCESS) {
        return false;
    }
    size = (size + unit - 1) / unit * unit;
    CUmemGenericAllocationHandle handle = 0;
    if (api.cuMemCreate(&handle, size, &properties, 0) != CUDA_SUCCESS) return false;
    handle_ = handle;
    CUdeviceptr start = 0;
    if (api.cuMemAddressReserve(&start, size, 0, 0, 0) != CUDA_SUCCESS) return false;
    range_ = {start, size};
    tally().cuda_bytes_held += size;
    mapped_ = api.cuMemMap(start, size, 0, handle, 0) == CUDA_SUCCESS;
    const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    return mapped_ && api.cuMemSetAccess(start, size, &access, 1) == CUDA_SUCCESS;
}

bool ExternalMemory::import(const OpenClQueue& queue) {
    const auto function = [&](const char* name) {
        return reinterpret_cast<Transfer>(runtime::extension_function(queue.device(), name));
    };
    enqueue_acquire_ = function("clEnqueueAcquireExternalMemObjectsKHR");
    enqueue_release_ = function("clEnqueueReleaseExternalMemObjectsKHR");
    int descriptor = -1;
    if (enqueue_acquire_ == nullptr || enqueue_release_ == nullptr ||
        driver().cuMemExportToShareableHandle(&descriptor, *handle_, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0) !=
            CUDA_SUCCESS) {
        return false;
    }
    system::Descriptor exported(descriptor);
    context_ = queue.context();
    buffer_ = runtime::import_buffer(context_, queue.device(), descriptor, range_.size);
    if (buffer_) exported.release();
    return static_cast<bool>(buffer_);
}

ExternalMemory::~ExternalMemory() {
    imported().erase(range_.start);
    buffer_ = {};
    if (mapped_) driver().cuMemUnmap(range_.start, range_.size);
    if (range_.size != 0) driver().cuMemAddressFree(range_.start, range_.size);
    if (handle_) driver().cuMemRelease(*handle_);
    tally().cuda_bytes_held -= range_.size;
}

cl_mem ExternalMemory::acquire(cl_command_queue queue) {
    cl_mem buffer = buffer_.get();
    if (!acquired_) runtime::check(enqueue_acquire_(queue, 1, &buffer, 0, nullptr, nullptr), "acquiring CUDA's memory");
    acquired_ = true;
    return buffer;
}

void ExternalMemory::release(cl_command_queue queue) {
    if (!acquired_) return;
    cl_mem buffer = buffer_.get();
    runtime::check(enqueue_release_(queue, 1, &buffer, 0, nullptr, nullptr), "releasing CUDA's memory");
    acquired_ = false;
    runtime::check(runtime::finish(queue), "waiting for the OpenCL queue");
}

}  // namespace cu2cl::interop
