#include "transfer.hpp"

#include <array>
#include <cstring>

#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

using Triple = std::array<std::size_t, 3>;

/// Up to this size, an asynchronous copy takes pageable memory aside and does not wait.
constexpr std::size_t most_bytes_set_aside = std::size_t{64} << 10U;
/// The same behind a host function, where CUDA was seen not to wait for this much.
constexpr std::size_t most_bytes_deferred = std::size_t{1} << 20U;

bool is_empty(cu2clExtent extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }
std::size_t volume(cu2clExtent extent) { return extent.width * extent.height * extent.depth; }

Layout packed_at(Address start, cu2clExtent extent) { return {start, extent.width, extent.width * extent.height}; }

bool is_packed(const Layout& layout, cu2clExtent extent) {
    return (extent.height == 1 || layout.row_pitch == extent.width) &&
           (extent.depth == 1 || layout.slice_pitch == extent.width * extent.height);
}

/// From the first byte to the last.
std::size_t span_of(const Layout& layout, cu2clExtent extent) {
    std::size_t slices = 0;
    std::size_t rows = 0;
    std::size_t span = 0;
    require(!__builtin_mul_overflow(extent.depth - 1, layout.slice_pitch, &slices) &&
                !__builtin_mul_overflow(extent.height - 1, layout.row_pitch, &rows) &&
                !__builtin_add_overflow(slices, rows, &span) && !__builtin_add_overflow(span, extent.width, &span),
            "the size of the transfer overflows");
    return span;
}

/// A checked side of a transfer. Managed and pinned memory count as the host's, which always has their newest bytes.
struct Side : Layout {
    /// Null for the host's memory.
    Allocation* allocation = nullptr;
    bool pageable = false;
    /// The allocation's buffer, once an operation uses it; `start` is then an offset in that.
    cl_mem buffer = nullptr;

    void use_in(Operation& operation, Access access, cu2clExtent extent) {
        if (allocation == nullptr) return;
        const bool replaces_all = writes(access) && volume(extent) == allocation->size;
        buffer = operation.use(*allocation, access, replaces_all).buffer;
        start = allocation->offset_of(start);
    }

    Address row(std::size_t y, std::size_t z) const { return start + y * row_pitch + z * slice_pitch; }
};

Side resolve(const Layout& layout, cu2clExtent extent, bool must_be_known) {
    require(layout.start != 0, "a pointer is null");
    const std::size_t span = span_of(layout, extent);
    Allocation* allocation = runtime().heap.space.containing(layout.start);
    if (allocation == nullptr) {
        require(!is_device_address(layout.start), "a device pointer is outside every live allocation");
        require(!must_be_known, "a pointer to ordinary host memory was given as a device pointer");
        return {layout, nullptr, true};
    }
    if (span > allocation->end() - layout.start) {
        throw Error(cu2clErrorInvalidValue, "a transfer of " + std::to_string(span) + " bytes at offset " +
                                                std::to_string(layout.start - allocation->address) +
                                                " passes the end of an allocation of " +
                                                std::to_string(allocation->size));
    }
    return {layout, allocation->host_visible() ? nullptr : allocation, false};
}

template <class Visit>
void for_each_row(cu2clExtent extent, Visit visit) {
    for (std::size_t z = 0; z < extent.depth; ++z) {
        for (std::size_t y = 0; y < extent.height; ++y) visit(y, z);
    }
}

void copy_on_host(const Side& to, const Side& from, cu2clExtent extent) {
    for_each_row(extent, [&](std::size_t y, std::size_t z) {
        std::memmove(pointer_to(to.row(y, z)), pointer_to(from.row(y, z)), extent.width);
    });
}

cl_int enqueue_row(cl_command_queue queue, cl_mem to_buffer, Address to, cl_mem from_buffer, Address from,
                   std::size_t size) {
    if (to_buffer == nullptr) {
        return clEnqueueReadBuffer(queue, from_buffer, CL_FALSE, from, size, pointer_to(to), 0, nullptr, nullptr);
    }
    if (from_buffer == nullptr) {
        return clEnqueueWriteBuffer(queue, to_buffer, CL_FALSE, to, size, pointer_to(from), 0, nullptr, nullptr);
    }
    return clEnqueueCopyBuffer(queue, from_buffer, to_buffer, from, to, size, 0, nullptr, nullptr);
}

cl_int enqueue_box(cl_command_queue queue, const Side& to, const Side& from, cu2clExtent extent) {
    const Triple region{extent.width, extent.height, extent.depth};
    const auto origin_of = [](const Side& side) {
        return side.buffer != nullptr ? Triple{side.start % side.row_pitch, side.start / side.row_pitch, 0} : Triple{};
    };
    const Triple to_origin = origin_of(to);
    const Triple from_origin = origin_of(from);
    if (to.buffer == nullptr) {
        return clEnqueueReadBufferRect(queue, from.buffer, CL_FALSE, from_origin.data(), to_origin.data(),
                                       region.data(), from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch,
                                       pointer_to(to.start), 0, nullptr, nullptr);
    }
    if (from.buffer == nullptr) {
        return clEnqueueWriteBufferRect(queue, to.buffer, CL_FALSE, to_origin.data(), from_origin.data(), region.data(),
                                        to.row_pitch, to.slice_pitch, from.row_pitch, from.slice_pitch,
                                        pointer_to(from.start), 0, nullptr, nullptr);
    }
    return clEnqueueCopyBufferRect(queue, from.buffer, to.buffer, from_origin.data(), to_origin.data(), region.data(),
                                   from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch, 0, nullptr, nullptr);
}

void enqueue_copy(Queue& queue, const Side& to, const Side& from, cu2clExtent extent) {
    if (is_packed(to, extent) && is_packed(from, extent)) {
        check(enqueue_row(queue.native(), to.buffer, to.start, from.buffer, from.start, volume(extent)), "a copy");
        return;
    }
    // PoCL's remote driver ignores the pitches of the host's side.
    const auto is_pitched_host = [&](const Side& side) { return side.buffer == nullptr && !is_packed(side, extent); };
    const bool misreads_box = queue.device().found.remote && (is_pitched_host(to) || is_pitched_host(from));
    if (!queue.device().simulated && !misreads_box) {
        // Drivers differ in the boxes that they take, such as one whose last row has no padding after it.
        const cl_int status = enqueue_box(queue.native(), to, from, extent);
        if (status != CL_INVALID_VALUE) return check(status, "a pitched copy");
    }
    for_each_row(extent, [&](std::size_t y, std::size_t z) {
        check(enqueue_row(queue.native(), to.buffer, to.row(y, z), from.buffer, from.row(y, z), extent.width),
              "a copy");
    });
}

/// OpenCL refuses a copy within a buffer if the two ranges may overlap.
void enqueue_copy_within(Queue& queue, const Side& to, const Side& from, cu2clExtent extent) {
    const bool apart = to.start + span_of(to, extent) <= from.start || from.start + span_of(from, extent) <= to.start;
    if (apart && is_packed(to, extent) && is_packed(from, extent)) return enqueue_copy(queue, to, from, extent);
    const Handle<cl_mem> scratch = create_buffer(queue.device().context(), CL_MEM_READ_WRITE, volume(extent));
    const Side between{packed_at(0, extent), nullptr, false, scratch.get()};
    enqueue_copy(queue, between, from, extent);
    enqueue_copy(queue, to, between, extent);
}

/// Where the data already is, so that a copy moves nothing between devices that no kernel needs there.
Queue& queue_for(cu2clStream_t stream, const Side& first, const Side& second) {
    for (const Side* side : {&first, &second}) {
        if (side->allocation != nullptr && side->allocation->home() != nullptr) {
            return find_stream(stream).enter(*side->allocation->home());
        }
    }
    return find_stream(stream).enter(runtime().device());
}

/// At least one side is device memory.
Point enqueue_transfer(Queue& queue, Side to, Side from, cu2clExtent extent) {
    Operation operation(queue);
    from.use_in(operation, Access::read, extent);
    to.use_in(operation, Access::write, extent);
    try {
        (to.buffer == from.buffer ? enqueue_copy_within : enqueue_copy)(queue, to, from, extent);
        return operation.commit();
    } catch (const Error&) {
        // Commands that were enqueued must not touch the caller's memory after the call has failed.
        finish(queue.native());
        throw;
    }
}

std::shared_ptr<Bytes> set_aside(const Side& from, cu2clExtent extent) {
    auto aside = std::make_shared<Bytes>(volume(extent));
    copy_on_host({packed_at(address_of(aside->data()), extent)}, from, extent);
    return aside;
}

void enqueue_transfer_of(std::shared_ptr<Bytes> bytes, Queue& queue, const Side& to, cu2clExtent extent) {
    enqueue_transfer(queue, to, {packed_at(address_of(bytes->data()), extent)}, extent);
    queue.keep(std::move(bytes));
}

void repeat(Pattern pattern, std::byte* to, std::size_t size) {
    if (pattern.bytes == 1) return static_cast<void>(std::memset(to, static_cast<std::uint8_t>(pattern.value), size));
    for (std::size_t at = 0; at < size; at += pattern.bytes) std::memcpy(to + at, &pattern.value, pattern.bytes);
}

/// OpenCL wants slices that are whole rows, even where there is only one.
Layout regular(Layout layout, cu2clExtent extent) {
    if (extent.height == 1 && extent.depth == 1) layout.row_pitch = extent.width;
    if (extent.depth == 1) layout.slice_pitch = layout.row_pitch * extent.height;
    return layout;
}

}  // namespace

void copy(Layout to_layout, Layout from_layout, cu2clExtent extent, cu2clMemcpyKind kind, cu2clStream_t stream,
          Timing timing) {
    if (static_cast<unsigned>(kind) > cu2clMemcpyDefault) {
        throw Error(cu2clErrorInvalidMemcpyDirection, "the kind of copy is unknown");
    }
    find_stream(stream);
    if (is_empty(extent)) return;
    const bool to_device = kind == cu2clMemcpyHostToDevice || kind == cu2clMemcpyDeviceToDevice;
    const bool from_device = kind == cu2clMemcpyDeviceToHost || kind == cu2clMemcpyDeviceToDevice;
    const Side to = resolve(regular(to_layout, extent), extent, to_device);
    const Side from = resolve(regular(from_layout, extent), extent, from_device);

    if (Stream& target = find_stream(stream); target.capture) {
        return capture_node(target, copy_node({to_layout, from_layout, extent, kind}));
    }
    const bool on_device = to.allocation != nullptr && from.allocation != nullptr;
    const bool may_set_aside = timing == Timing::asynchronous && from.pageable;
    const bool returns_early = on_device || (timing != Timing::synchronous && !to.pageable && !from.pageable);
    if (Stream& target = find_stream(stream); target.held()) {
        if (returns_early || timing == Timing::in_graph) {
            return target.defer(copy_node({to_layout, from_layout, extent, kind}).run);
        }
        if (may_set_aside && !to.pageable && volume(extent) <= most_bytes_deferred) {
            const auto aside = set_aside(from, extent);
            const Copy later{to_layout, packed_at(address_of(aside->data()), extent), extent, kind};
            return target.defer([aside, run = copy_node(later).run](cu2clStream_t in) { return run(in); });
        }
    }
    if (to.allocation == nullptr && from.allocation == nullptr) {
        find_stream(stream).synchronize();
        copy_on_host(to, from, extent);
        return runtime().flush_log();
    }
    Queue& queue = queue_for(stream, to, from);
    if (may_set_aside && volume(extent) <= most_bytes_set_aside) {
        enqueue_transfer_of(set_aside(from, extent), queue, to, extent);
        return queue.throttle();
    }
    const Point done = enqueue_transfer(queue, to, from, extent);
    if (returns_early) return queue.throttle();
    done.wait();
    runtime().flush_log();
}

void fill(Layout layout, Pattern pattern, cu2clExtent extent, cu2clStream_t stream) {
    find_stream(stream);
    if (is_empty(extent)) return;
    Side to = resolve(regular(layout, extent), extent, true);
    require(layout.start % pattern.bytes == 0, "the memory to fill is not aligned to its elements");
    if (Stream& target = find_stream(stream); target.capture) {
        return capture_node(target, fill_node(layout, pattern, extent));
    }
    if (Stream& target = find_stream(stream); target.held()) {
        return target.defer(fill_node(layout, pattern, extent).run);
    }
    if (to.allocation == nullptr) {
        find_stream(stream).synchronize();
        for_each_row(extent,
                     [&](std::size_t y, std::size_t z) { repeat(pattern, pointer_to(to.row(y, z)), extent.width); });
        return;
    }
    Queue& queue = queue_for(stream, to, to);
    if (!is_packed(to, extent)) {
        // OpenCL fills only ranges, and one command a row costs more than this copy.
        auto bytes = std::make_shared<Bytes>(volume(extent));
        repeat(pattern, bytes->data(), bytes->size());
        enqueue_transfer_of(std::move(bytes), queue, to, extent);
        return volume(extent) > most_bytes_set_aside ? queue.end().wait() : queue.throttle();
    }
    Operation operation(queue);
    to.use_in(operation, Access::write, extent);
    std::array<std::byte, 4> word{};
    repeat(pattern, word.data(), word.size());
    const std::size_t word_size = (to.start | volume(extent)) % word.size() == 0 ? word.size() : pattern.bytes;
    check(clEnqueueFillBuffer(queue.native(), to.buffer, word.data(), word_size, to.start, volume(extent), 0, nullptr,
                              nullptr),
          "clEnqueueFillBuffer");
    operation.commit();
    queue.throttle();
}

Node copy_node(const Copy& transfer) {
    const auto run = [=](cu2clStream_t stream) {
        return api_call([&](Runtime&) {
            copy(transfer.to, transfer.from, transfer.extent, transfer.kind, stream, Timing::in_graph);
        });
    };
    return {cu2clGraphNodeTypeMemcpy, run};
}

Node fill_node(Layout to, Pattern pattern, cu2clExtent extent) {
    const auto run = [=](cu2clStream_t stream) {
        return api_call([&](Runtime&) { fill(to, pattern, extent, stream); });
    };
    return {cu2clGraphNodeTypeMemset, run};
}

}  // namespace cu2cl::runtime
