#include <cstdio>

#include "driver/objects.hpp"

void _cl_context::report(const std::string& message) const {
    if (notify != nullptr) {
        notify(message.c_str(), nullptr, 0, notify_data);
    } else {
        std::fprintf(stderr, "cu2cl dsp: %s\n", message.c_str());
    }
}

namespace cu2cl::dsp {
namespace {

cl_context make_context(const cl_context_properties* properties, _cl_context::Notify notify, void* notify_data) {
    require(notify != nullptr || notify_data == nullptr, CL_INVALID_VALUE);
    auto context = Ref<_cl_context>::make();
    context->notify = notify;
    context->notify_data = notify_data;
    if (properties != nullptr) {
        const cl_context_properties* end = properties;
        for (; end[0] != 0; end += 2) {
            require(end[0] == CL_CONTEXT_PLATFORM || end[0] == CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY);
            if (end[0] == CL_CONTEXT_PLATFORM) checked(reinterpret_cast<cl_platform_id>(end[1]));
        }
        context->properties.assign(properties, end + 1);
    }
    return context.hand_over();
}

cl_context create_context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          _cl_context::Notify notify, void* notify_data) {
    require(count > 0, CL_INVALID_VALUE);
    check_devices(count, devices);
    return make_context(properties, notify, notify_data);
}

cl_context create_context_from_type(const cl_context_properties* properties, cl_device_type type,
                                    _cl_context::Notify notify, void* notify_data) {
    require(has_device(type), CL_DEVICE_NOT_FOUND);
    return make_context(properties, notify, notify_data);
}

void get_context_info(cl_context handle, cl_context_info name, size_t capacity, void* data, size_t* size) {
    const _cl_context& context = checked(handle);
    const Answer answer{capacity, data, size};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return answer.value<cl_uint>(context.references);
    case CL_CONTEXT_NUM_DEVICES: return answer.value<cl_uint>(1);
    case CL_CONTEXT_DEVICES: return answer.value<cl_device_id>(the_device());
    case CL_CONTEXT_PROPERTIES: return answer.list(context.properties);
    default: throw Error(CL_INVALID_VALUE);
    }
}

}  // namespace

void add_context_calls(cl_icd_dispatch& table) {
    table.clCreateContext = entry<create_context>;
    table.clCreateContextFromType = entry<create_context_from_type>;
    table.clRetainContext = entry<retain<_cl_context>>;
    table.clReleaseContext = entry<release<_cl_context>>;
    table.clGetContextInfo = entry<get_context_info>;
}

}  // namespace cu2cl::dsp
