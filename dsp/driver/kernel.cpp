// Kernels, their arguments and their launches.
#include <fmt/core.h>

#include <algorithm>

#include "driver/dispatcher.hpp"
#include "driver/executable.hpp"

namespace cu2cl::dsp {
namespace {

constexpr uint32_t largest_chosen_group = 256;

const KernelInfo& info_of(const _cl_kernel& kernel) { return kernel.executable->binary().kernels[kernel.index]; }

Ref<_cl_kernel> make_kernel(_cl_program& program, const std::shared_ptr<Executable>& executable, size_t index) {
    auto kernel = Ref<_cl_kernel>::make();
    kernel->program = Ref(program);
    ++program.live_kernels;
    kernel->executable = executable;
    kernel->index = index;
    kernel->arguments.resize(info_of(*kernel).arguments.size());
    kernel->argument_block.resize(info_of(*kernel).argument_bytes);
    return kernel;
}

cl_kernel create_kernel(cl_program program, const char* name) {
    const auto executable = checked(program).built_executable();
    require(name != nullptr, CL_INVALID_VALUE);
    const auto& kernels = executable->binary().kernels;
    const auto found = std::ranges::find(kernels, std::string_view(name), &KernelInfo::name);
    require(found != kernels.end(), CL_INVALID_KERNEL_NAME);
    return make_kernel(*program, executable, found - kernels.begin()).hand_over();
}

void create_all_kernels(cl_program program, cl_uint capacity, cl_kernel* kernels, cl_uint* count_out) {
    const auto executable = checked(program).built_executable();
    const size_t count = executable->binary().kernels.size();
    require(kernels == nullptr || capacity >= count, CL_INVALID_VALUE);
    for (size_t index = 0; kernels != nullptr && index < count; ++index) {
        kernels[index] = make_kernel(*program, executable, index).hand_over();
    }
    if (count_out != nullptr) *count_out = count;
}

void set_argument(cl_kernel handle, cl_uint index, size_t size, const void* value) {
    _cl_kernel& kernel = checked(handle);
    require(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX);
    const ArgumentInfo& info = info_of(kernel).arguments[index];
    _cl_kernel::Argument argument{.is_set = true};
    if (info.kind == ArgumentKind::value) {
        require(value != nullptr, CL_INVALID_ARG_VALUE);
        require(size == info.size, CL_INVALID_ARG_SIZE);
        kernel.argument_block.replace(info.offset, size, static_cast<const char*>(value), size);
    } else if (info.kind == ArgumentKind::local) {
        require(value == nullptr, CL_INVALID_ARG_VALUE);
        require(size > 0 && size <= UINT32_MAX, CL_INVALID_ARG_SIZE);
        argument.local_bytes = size;
    } else {
        require(size == sizeof(cl_mem), CL_INVALID_ARG_SIZE);
        if (value != nullptr) std::memcpy(static_cast<void*>(&argument.buffer), value, sizeof(cl_mem));
        require(argument.buffer == nullptr || checked(argument.buffer).context.get() == kernel.program->context.get(),
                CL_INVALID_MEM_OBJECT);
    }
    kernel.arguments[index] = argument;
}

/// Lays the local arguments out behind the static arrays, tells `place` of each, and returns the total.
uint64_t place_local_arguments(const _cl_kernel& kernel, auto place) {
    const KernelInfo& info = info_of(kernel);
    uint64_t end = info.static_local_bytes;
    for (size_t index = 0; index < info.arguments.size(); ++index) {
        const ArgumentInfo& argument = info.arguments[index];
        if (kernel.arguments[index].local_bytes == 0) continue;
        const uint64_t offset =
            (end + argument.local_alignment - 1) / argument.local_alignment * argument.local_alignment;
        place(argument, offset);
        end = offset + kernel.arguments[index].local_bytes;
    }
    return end;
}

// Only the work-items of a kernel with barriers need a stack each.
size_t largest_group(const KernelInfo& info) {
    return info.has_barrier ? std::clamp(stacks_bytes / info.stack_bytes, 1U, max_group_size) : max_group_size;
}

void get_kernel_info(cl_kernel handle, cl_kernel_info name, size_t capacity, void* data, size_t* size) {
    const _cl_kernel& kernel = checked(handle);
    const Answer answer{capacity, data, size};
    const auto& group = info_of(kernel).required_group_size;
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return answer.text(info_of(kernel).name);
    case CL_KERNEL_NUM_ARGS: return answer.value<cl_uint>(kernel.arguments.size());
    case CL_KERNEL_REFERENCE_COUNT: return answer.value<cl_uint>(kernel.references);
    case CL_KERNEL_CONTEXT: return answer.value<cl_context>(kernel.program->context.get());
    case CL_KERNEL_PROGRAM: return answer.value<cl_program>(kernel.program.get());
    case CL_KERNEL_ATTRIBUTES:
        return answer.text(group[0] == 0 ? ""
                                         : fmt::format("reqd_work_group_size({},{},{})", group[0], group[1], group[2]));
    default: throw Error(CL_INVALID_VALUE);
    }
}

void get_group_info(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name, size_t capacity, void* data,
                    size_t* size) {
    const KernelInfo& info = info_of(checked(handle));
    if (device != nullptr) checked(device);
    const Answer answer{capacity, data, size};
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return answer.value<size_t>(largest_group(info));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer.list(std::vector<size_t>(info.required_group_size.begin(), info.required_group_size.end()));
    case CL_KERNEL_LOCAL_MEM_SIZE: return answer.value<cl_ulong>(place_local_arguments(*handle, [](auto&&...) {}));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return answer.value<size_t>(1);
    case CL_KERNEL_PRIVATE_MEM_SIZE: return answer.value<cl_ulong>(info.stack_bytes);
    default: throw Error(CL_INVALID_VALUE);
    }
}

void get_argument_info(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t capacity, void* data,
                       size_t* size) {
    require(index < checked(handle).arguments.size(), CL_INVALID_ARG_INDEX);
    const ArgumentInfo& info = info_of(*handle).arguments[index];
    constexpr cl_kernel_arg_address_qualifier spaces[] = {CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                                          CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL};
    const auto qualifier = [&](const char* word, cl_kernel_arg_type_qualifier bit) {
        return info.qualifiers.find(word) != std::string::npos ? bit : 0;
    };
    const Answer answer{capacity, data, size};
    switch (name) {
    case CL_KERNEL_ARG_NAME: return answer.text(info.name);
    case CL_KERNEL_ARG_TYPE_NAME: return answer.text(info.type_name);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return answer.value<cl_kernel_arg_address_qualifier>(spaces[static_cast<size_t>(info.kind)]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return answer.value<cl_kernel_arg_access_qualifier>(CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer.value<cl_kernel_arg_type_qualifier>(qualifier("const", CL_KERNEL_ARG_TYPE_CONST) |
                                                          qualifier("restrict", CL_KERNEL_ARG_TYPE_RESTRICT) |
                                                          qualifier("volatile", CL_KERNEL_ARG_TYPE_VOLATILE));
    default: throw Error(CL_INVALID_VALUE);
    }
}

size_t choose_group_size(const KernelInfo& info, cl_uint axis, size_t global_size) {
    if (info.required_group_size[axis] != 0) return info.required_group_size[axis];
    size_t size = axis == 0 ? std::min<size_t>(largest_chosen_group, largest_group(info)) : 1;
    while (global_size % size != 0) --size;
    return size;
}

Launch describe_launch(const _cl_kernel& kernel, cl_uint dimensions, const size_t* offsets, const size_t* global_sizes,
                       const size_t* local_sizes) {
    const KernelInfo& info = info_of(kernel);
    require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
    require(global_sizes != nullptr, CL_INVALID_GLOBAL_WORK_SIZE);
    Launch launch{kernel.index, dimensions, {}, {}, {}, info.stack_bytes, info.has_barrier, info.argument_bytes, 0};
    for (cl_uint axis = 0; axis < 3; ++axis) {
        const bool is_given = axis < dimensions;
        const size_t global = is_given ? global_sizes[axis] : 1;
        const size_t offset = is_given && offsets != nullptr ? offsets[axis] : 0;
        require(global > 0 && global <= UINT32_MAX, CL_INVALID_GLOBAL_WORK_SIZE);
        require(offset <= UINT32_MAX - global, CL_INVALID_GLOBAL_OFFSET);
        const size_t local =
            is_given && local_sizes != nullptr ? local_sizes[axis] : choose_group_size(info, axis, global);
        require(local <= max_group_size, CL_INVALID_WORK_ITEM_SIZE);
        const uint32_t required = info.required_group_size[axis];
        require(local > 0 && global % local == 0 && (required == 0 || local == required), CL_INVALID_WORK_GROUP_SIZE);
        launch.offset[axis] = offset;
        launch.global_size[axis] = global;
        launch.local_size[axis] = local;
    }
    return launch;
}

void check_limit(const _cl_kernel& kernel, cl_int code, const char* resource, uint64_t need, uint64_t limit) {
    if (need <= limit) return;
    kernel.program->context->report(
        fmt::format("kernel '{}' needs {} {}, and the DSP has {}", info_of(kernel).name, need, resource, limit));
    throw Error(code);
}

void submit_launch(Submission& submission, cl_command_type type, _cl_kernel& kernel, const Launch& launch) {
    const KernelInfo& info = info_of(kernel);
    require(kernel.program->context.get() == &submission.context(), CL_INVALID_CONTEXT);
    require(std::ranges::all_of(kernel.arguments, &_cl_kernel::Argument::is_set), CL_INVALID_KERNEL_ARGS);

    std::string block = kernel.argument_block;
    const auto set_pointer = [&](const ArgumentInfo& argument, uint32_t address) {
        block.replace(argument.offset, sizeof address, reinterpret_cast<const char*>(&address), sizeof address);
    };
    const uint64_t local_need = place_local_arguments(
        kernel, [&](const ArgumentInfo& argument, uint64_t offset) { set_pointer(argument, local_address + offset); });
    std::vector<Ref<_cl_mem>> buffers;
    for (size_t index = 0; index < info.arguments.size(); ++index) {
        cl_mem buffer = kernel.arguments[index].buffer;
        if (buffer == nullptr) continue;
        buffers.emplace_back(checked(buffer));
        set_pointer(info.arguments[index], device_address(buffer->data));
    }

    const uint64_t items = uint64_t{launch.local_size[0]} * launch.local_size[1] * launch.local_size[2];
    check_limit(kernel, CL_INVALID_WORK_GROUP_SIZE, "work-items in a group", items, max_group_size);
    check_limit(kernel, CL_OUT_OF_RESOURCES, "bytes of local memory", local_need, local_bytes);
    check_limit(kernel, CL_OUT_OF_RESOURCES, "bytes of arguments", block.size(), max_argument_bytes);
    check_limit(kernel, CL_OUT_OF_RESOURCES, "bytes of stack", info.stack_bytes * (info.has_barrier ? items : 1),
                stacks_bytes);
    submission.submit(type, false,
                      [executable = kernel.executable, launch, block = std::move(block),
                       buffers = std::move(buffers)](_cl_event& event) {
                          event.counts = executable->run(launch, block);
                          event.queue->last_packets = event.counts.packets;
                      });
}

void enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offsets,
                   const size_t* global_sizes, const size_t* local_sizes, cl_uint wait_count, const cl_event* wait_list,
                   cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    const Launch launch = describe_launch(checked(kernel), dimensions, offsets, global_sizes, local_sizes);
    submit_launch(submission, CL_COMMAND_NDRANGE_KERNEL, *kernel, launch);
}

void enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event* wait_list,
                  cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    const size_t one = 1;
    const Launch launch = describe_launch(checked(kernel), 1, nullptr, &one, &one);
    submit_launch(submission, CL_COMMAND_TASK, *kernel, launch);
}

}  // namespace

void add_kernel_calls(cl_icd_dispatch& table) {
    table.clCreateKernel = entry<create_kernel>;
    table.clCreateKernelsInProgram = entry<create_all_kernels>;
    table.clRetainKernel = entry<retain<_cl_kernel>>;
    table.clReleaseKernel = entry<release<_cl_kernel>>;
    table.clSetKernelArg = entry<set_argument>;
    table.clGetKernelInfo = entry<get_kernel_info>;
    table.clGetKernelWorkGroupInfo = entry<get_group_info>;
    table.clGetKernelArgInfo = entry<get_argument_info>;
    table.clEnqueueNDRangeKernel = entry<enqueue_range>;
    table.clEnqueueTask = entry<enqueue_task>;
}

}  // namespace cu2cl::dsp
