// Making and describing buffers.
#include <bit>

#include "driver/objects.hpp"

_cl_mem::~_cl_mem() {
    for (; !destructors.empty(); destructors.pop_back()) destructors.back().function(this, destructors.back().data);
}

namespace cu2cl::dsp {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags placement = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void check_flags(cl_mem_flags flags, cl_mem_flags allowed) {
    require((flags & ~allowed) == 0 && std::popcount(flags & kernel_access) <= 1 &&
                std::popcount(flags & host_access) <= 1 &&
                ((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & placement) == CL_MEM_USE_HOST_PTR),
            CL_INVALID_VALUE);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host_pointer) {
    auto buffer = Ref<_cl_mem>::make();
    buffer->context = Ref(checked(context));
    check_flags(flags, kernel_access | host_access | placement);
    require(size > 0 && size <= max_buffer_bytes, CL_INVALID_BUFFER_SIZE);
    require((host_pointer != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
            CL_INVALID_HOST_PTR);
    buffer->flags = flags;
    buffer->size = size;

    auto* given = static_cast<std::byte*>(host_pointer);
    const bool uses_given = (flags & CL_MEM_USE_HOST_PTR) != 0;
    if (uses_given && is_in_arena(given, size) && device_address(given) % buffer_alignment == 0) {
        buffer->data = given;
    } else {
        buffer->data = buffer->block.emplace(size).data();
        if (given != nullptr) std::memcpy(buffer->data, given, size);
    }
    buffer->host_data = uses_given ? given : buffer->data;
    return buffer.hand_over();
}

cl_mem create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* description) {
    _cl_mem& parent = checked(handle);
    require(parent.parent.get() == nullptr, CL_INVALID_MEM_OBJECT);
    check_flags(flags, kernel_access | host_access);
    require(type == CL_BUFFER_CREATE_TYPE_REGION && description != nullptr, CL_INVALID_VALUE);
    const auto [offset, size] = *static_cast<const cl_buffer_region*>(description);
    require(size > 0, CL_INVALID_BUFFER_SIZE);
    require(offset <= parent.size && size <= parent.size - offset, CL_INVALID_VALUE);
    require(offset % buffer_alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);

    auto buffer = Ref<_cl_mem>::make();
    buffer->context = parent.context;
    for (const cl_mem_flags group : {kernel_access, host_access, placement}) {
        buffer->flags |= ((flags & group) != 0 ? flags : parent.flags) & group;
    }
    buffer->size = size;
    buffer->data = parent.data + offset;
    buffer->host_data = parent.host_data + offset;
    buffer->parent = Ref(parent);
    buffer->offset_in_parent = offset;
    return buffer.hand_over();
}

void get_buffer_info(cl_mem handle, cl_mem_info name, size_t capacity, void* data, size_t* size) {
    _cl_mem& buffer = checked(handle);
    const std::lock_guard lock(buffer.mutex);
    const Answer answer{capacity, data, size};
    switch (name) {
    case CL_MEM_TYPE: return answer.value<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS: return answer.value<cl_mem_flags>(buffer.flags);
    case CL_MEM_SIZE: return answer.value<size_t>(buffer.size);
    case CL_MEM_HOST_PTR: return answer.value<void*>((buffer.flags & CL_MEM_USE_HOST_PTR) ? buffer.host_data : nullptr);
    case CL_MEM_MAP_COUNT: return answer.value<cl_uint>(buffer.mappings.size());
    case CL_MEM_REFERENCE_COUNT: return answer.value<cl_uint>(buffer.references);
    case CL_MEM_CONTEXT: return answer.value<cl_context>(buffer.context.get());
    case CL_MEM_ASSOCIATED_MEMOBJECT: return answer.value<cl_mem>(buffer.parent.get());
    case CL_MEM_OFFSET: return answer.value<size_t>(buffer.offset_in_parent);
    default: throw Error(CL_INVALID_VALUE);
    }
}

void set_destructor_callback(cl_mem handle, void (*function)(cl_mem, void*), void* data) {
    _cl_mem& buffer = checked(handle);
    require(function != nullptr, CL_INVALID_VALUE);
    const std::lock_guard lock(buffer.mutex);
    buffer.destructors.push_back({function, data});
}

}  // namespace

void add_buffer_calls(cl_icd_dispatch& table) {
    table.clCreateBuffer = entry<create_buffer>;
    table.clCreateSubBuffer = entry<create_sub_buffer>;
    table.clRetainMemObject = entry<retain<_cl_mem>>;
    table.clReleaseMemObject = entry<release<_cl_mem>>;
    table.clGetMemObjectInfo = entry<get_buffer_info>;
    table.clSetMemObjectDestructorCallback = entry<set_destructor_callback>;
}

}  // namespace cu2cl::dsp
