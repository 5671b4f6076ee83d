// The commands that move bytes. The host runs them, on the memory that it shares with the DSP.
#include <algorithm>
#include <array>
#include <bit>

#include "driver/dispatcher.hpp"

namespace cu2cl::dsp {
namespace {

using Region = std::array<size_t, 3>;  // bytes in a row, rows, slices

constexpr cl_mem_flags forbid_reading = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags forbid_writing = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

/// A rectangle's place, as OpenCL's calls give it. A pitch of 0 means no padding.
struct Layout {
    const size_t* origin;
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
};

/// One side of a copy.
struct View {
    Ref<_cl_mem> buffer;  // none for host memory
    std::byte* start = nullptr;
    size_t row_pitch = 0;
    size_t slice_pitch = 0;

    std::byte* row(const Region& region, size_t index) const {
        return start + index / region[1] * slice_pitch + index % region[1] * row_pitch;
    }
};

Region checked_region(const size_t* region) {
    require(region != nullptr && region[0] > 0 && region[1] > 0 && region[2] > 0, CL_INVALID_VALUE);
    return {region[0], region[1], region[2]};
}

size_t multiply_add(size_t a, size_t b, size_t c) {
    size_t result = 0;
    require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result), CL_INVALID_VALUE);
    return result;
}

View make_view(std::byte* base, size_t size, const Layout& layout, const Region& region) {
    require(base != nullptr && layout.origin != nullptr, CL_INVALID_VALUE);
    View view;
    view.row_pitch = layout.row_pitch != 0 ? layout.row_pitch : region[0];
    const size_t least_slice_pitch = multiply_add(view.row_pitch, region[1], 0);
    view.slice_pitch = layout.slice_pitch != 0 ? layout.slice_pitch : least_slice_pitch;
    require(view.row_pitch >= region[0] && view.slice_pitch >= least_slice_pitch, CL_INVALID_VALUE);
    const auto offset_of = [&](size_t x, size_t y, size_t z) {
        return multiply_add(z, view.slice_pitch, multiply_add(y, view.row_pitch, x));
    };
    const size_t offset = offset_of(layout.origin[0], layout.origin[1], layout.origin[2]);
    require(offset <= size && offset_of(region[0], region[1] - 1, region[2] - 1) <= size - offset, CL_INVALID_VALUE);
    view.start = base + offset;
    return view;
}

View host_view(const void* data, const Layout& layout, const Region& region) {
    return make_view(static_cast<std::byte*>(const_cast<void*>(data)), SIZE_MAX, layout, region);
}

_cl_mem& checked_buffer(const Submission& submission, cl_mem handle, cl_mem_flags forbidden = 0) {
    _cl_mem& buffer = checked(handle);
    require(buffer.context.get() == &submission.context(), CL_INVALID_CONTEXT);
    require((buffer.flags & forbidden) == 0, CL_INVALID_OPERATION);
    return buffer;
}

View buffer_view(_cl_mem& buffer, const Layout& layout, const Region& region) {
    View view = make_view(buffer.data, buffer.size, layout, region);
    view.buffer = Ref(buffer);
    return view;
}

View buffer_range(_cl_mem& buffer, size_t offset, size_t size) {
    return buffer_view(buffer, {Region{offset}.data()}, checked_region(Region{size, 1, 1}.data()));
}

// The rows of a view rise, so one merging pass finds any two that overlap.
bool overlap(const View& a, const View& b, const Region& region) {
    const size_t rows = region[1] * region[2];
    for (size_t i = 0, j = 0; i < rows && j < rows;) {
        if (a.row(region, i) + region[0] <= b.row(region, j)) {
            ++i;
        } else if (b.row(region, j) + region[0] <= a.row(region, i)) {
            ++j;
        } else {
            return true;
        }
    }
    return false;
}

void submit_copy(Submission& submission, cl_command_type type, bool blocking, View to, View from, Region region) {
    if (to.buffer.get() != nullptr && from.buffer.get() != nullptr) {
        require(!overlap(to, from, region), CL_MEM_COPY_OVERLAP);
    }
    submission.submit(type, blocking, [to = std::move(to), from = std::move(from), region](_cl_event&) {
        for (size_t row = 0; row < region[1] * region[2]; ++row) {
            std::memmove(to.row(region, row), from.row(region, row), region[0]);
        }
    });
}

template <cl_command_type type>
void read_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin, const size_t* host_origin,
               const size_t* size, size_t row_pitch, size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
               void* data, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    const Region region = checked_region(size);
    submit_copy(
        submission, type, blocking, host_view(data, {host_origin, host_row_pitch, host_slice_pitch}, region),
        buffer_view(checked_buffer(submission, buffer, forbid_reading), {origin, row_pitch, slice_pitch}, region),
        region);
}

template <cl_command_type type>
void write_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                const size_t* host_origin, const size_t* size, size_t row_pitch, size_t slice_pitch,
                size_t host_row_pitch, size_t host_slice_pitch, const void* data, cl_uint wait_count,
                const cl_event* wait_list, cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    const Region region = checked_region(size);
    submit_copy(
        submission, type, blocking,
        buffer_view(checked_buffer(submission, buffer, forbid_writing), {origin, row_pitch, slice_pitch}, region),
        host_view(data, {host_origin, host_row_pitch, host_slice_pitch}, region), region);
}

template <cl_command_type type>
void copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin, const size_t* to_origin,
               const size_t* size, size_t from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch,
               size_t to_slice_pitch, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    const Region region = checked_region(size);
    submit_copy(submission, type, false,
                buffer_view(checked_buffer(submission, to), {to_origin, to_row_pitch, to_slice_pitch}, region),
                buffer_view(checked_buffer(submission, from), {from_origin, from_row_pitch, from_slice_pitch}, region),
                region);
}

/// A read or write of a range is that of a rectangle with one row.
template <auto transfer_rect, class Pointer>
void transfer_range(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, Pointer data,
                    cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    transfer_rect(queue, buffer, blocking, Region{offset}.data(), Region{}.data(), Region{size, 1, 1}.data(), 0, 0, 0,
                  0, data, wait_count, wait_list, event);
}

void copy_range(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size,
                cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    copy_rect<CL_COMMAND_COPY_BUFFER>(queue, from, to, Region{from_offset}.data(), Region{to_offset}.data(),
                                      Region{size, 1, 1}.data(), 0, 0, 0, 0, wait_count, wait_list, event);
}

void fill(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size, size_t offset, size_t size,
          cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    const View view = buffer_range(checked_buffer(submission, buffer), offset, size);
    require(pattern != nullptr && std::has_single_bit(pattern_size) && pattern_size <= sizeof(cl_long16) &&
                offset % pattern_size == 0 && size % pattern_size == 0,
            CL_INVALID_VALUE);
    const std::string bytes(static_cast<const char*>(pattern), pattern_size);
    submission.submit(CL_COMMAND_FILL_BUFFER, false, [=](_cl_event&) {
        bytes.copy(reinterpret_cast<char*>(view.start), bytes.size());
        for (size_t done = bytes.size(); done < size; done *= 2) {
            std::memcpy(view.start + done, view.start, std::min(done, size - done));
        }
    });
}

void* map(cl_command_queue queue, cl_mem handle, cl_bool blocking, cl_map_flags flags, size_t offset, size_t size,
          cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    const bool keeps_contents = flags != CL_MAP_WRITE_INVALIDATE_REGION;
    const bool for_writing = flags != CL_MAP_READ;
    require(!keeps_contents || flags <= (CL_MAP_READ | CL_MAP_WRITE), CL_INVALID_VALUE);
    _cl_mem& buffer = checked_buffer(
        submission, handle, ((flags & CL_MAP_READ) != 0 ? forbid_reading : 0) | (for_writing ? forbid_writing : 0));
    const View view = buffer_range(buffer, offset, size);
    std::byte* mapped = buffer.host_data + offset;
    submission.submit(CL_COMMAND_MAP_BUFFER, blocking, [view, mapped, size, keeps_contents](_cl_event&) {
        if (mapped != view.start && keeps_contents) std::memcpy(mapped, view.start, size);
    });
    const std::lock_guard lock(buffer.mutex);
    buffer.mappings.push_back({offset, size, for_writing});
    return mapped;
}

_cl_mem::Mapping take_mapping(_cl_mem& buffer, const void* mapped) {
    const std::lock_guard lock(buffer.mutex);
    const auto found = std::ranges::find_if(
        buffer.mappings, [&](const _cl_mem::Mapping& mapping) { return buffer.host_data + mapping.offset == mapped; });
    require(found != buffer.mappings.end(), CL_INVALID_VALUE);
    const _cl_mem::Mapping mapping = *found;
    buffer.mappings.erase(found);
    return mapping;
}

void unmap(cl_command_queue queue, cl_mem handle, void* mapped, cl_uint wait_count, const cl_event* wait_list,
           cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    _cl_mem& buffer = checked_buffer(submission, handle);
    const _cl_mem::Mapping mapping = take_mapping(buffer, mapped);
    const View view = buffer_range(buffer, mapping.offset, mapping.size);
    submission.submit(CL_COMMAND_UNMAP_MEM_OBJECT, false, [view, mapped, mapping](_cl_event&) {
        if (mapped != view.start && mapping.for_writing) std::memcpy(view.start, mapped, mapping.size);
    });
}

// A buffer has only one place to be.
void migrate(cl_command_queue queue, cl_uint count, const cl_mem* buffers, cl_mem_migration_flags, cl_uint wait_count,
             const cl_event* wait_list, cl_event* event) {
    Submission submission(queue, wait_count, wait_list, event);
    require(count > 0 && buffers != nullptr, CL_INVALID_VALUE);
    for (cl_uint index = 0; index < count; ++index) checked_buffer(submission, buffers[index]);
    submission.submit(CL_COMMAND_MIGRATE_MEM_OBJECTS, false, {});
}

}  // namespace

void add_transfer_calls(cl_icd_dispatch& table) {
    table.clEnqueueReadBuffer = entry<transfer_range<read_rect<CL_COMMAND_READ_BUFFER>, void*>>;
    table.clEnqueueWriteBuffer = entry<transfer_range<write_rect<CL_COMMAND_WRITE_BUFFER>, const void*>>;
    table.clEnqueueCopyBuffer = entry<copy_range>;
    table.clEnqueueReadBufferRect = entry<read_rect<CL_COMMAND_READ_BUFFER_RECT>>;
    table.clEnqueueWriteBufferRect = entry<write_rect<CL_COMMAND_WRITE_BUFFER_RECT>>;
    table.clEnqueueCopyBufferRect = entry<copy_rect<CL_COMMAND_COPY_BUFFER_RECT>>;
    table.clEnqueueFillBuffer = entry<fill>;
    table.clEnqueueMapBuffer = entry<map>;
    table.clEnqueueUnmapMemObject = entry<unmap>;
    table.clEnqueueMigrateMemObjects = entry<migrate>;
}

}  // namespace cu2cl::dsp
