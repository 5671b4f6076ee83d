// The API for CUDA arrays.
#include <cu2cl/runtime.h>

#include <vector>

#include "api/runtime.hpp"

using namespace cu2cl::runtime;

namespace {

Layout run_in(Runtime& state, cu2clArray_const_t handle, std::size_t x, std::size_t y, std::size_t size) {
    return state.textures.arrays.at(handle).run(x, y, size);
}

Layout rows_in(Runtime& state, cu2clArray_const_t handle, std::size_t x, std::size_t y, std::size_t width,
               std::size_t height) {
    return state.textures.arrays.at(handle).box({x, y, 0}, {width, height, 1});
}

cu2clError_t run_to_array(cu2clArray_t to, size_t x, size_t y, const void* from, size_t size, cu2clMemcpyKind kind,
                          cu2clStream_t stream, Timing timing) {
    return api_call([&](Runtime& state) {
        state.transfers.copy(run_in(state, to, x, y, size), {address_of(from)}, {size, 1, 1}, kind, stream, timing);
    });
}

cu2clError_t run_from_array(void* to, cu2clArray_const_t from, size_t x, size_t y, size_t size, cu2clMemcpyKind kind,
                            cu2clStream_t stream, Timing timing) {
    return api_call([&](Runtime& state) {
        state.transfers.copy({address_of(to)}, run_in(state, from, x, y, size), {size, 1, 1}, kind, stream, timing);
    });
}

cu2clError_t rows_to_array(cu2clArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                           size_t height, cu2clMemcpyKind kind, cu2clStream_t stream, Timing timing) {
    return api_call([&](Runtime& state) {
        const Layout source = pitched(from, height > 1 ? pitch : width, width);
        state.transfers.copy(rows_in(state, to, x, y, width, height), source, {width, height, 1}, kind, stream, timing);
    });
}

cu2clError_t rows_from_array(void* to, size_t pitch, cu2clArray_const_t from, size_t x, size_t y, size_t width,
                             size_t height, cu2clMemcpyKind kind, cu2clStream_t stream, Timing timing) {
    return api_call([&](Runtime& state) {
        const Layout target = pitched(to, height > 1 ? pitch : width, width);
        state.transfers.copy(target, rows_in(state, from, x, y, width, height), {width, height, 1}, kind, stream,
                             timing);
    });
}

}  // namespace

cu2clError_t cu2clMallocArray(cu2clArray_t* array, const cu2clChannelFormatDesc* format, size_t width, size_t height,
                              unsigned int flags) {
    return cu2clMalloc3DArray(array, format, {width, height, 0}, flags);
}

cu2clError_t cu2clMalloc3DArray(cu2clArray_t* array, const cu2clChannelFormatDesc* format, cu2clExtent extent,
                                unsigned int flags) {
    return api_call([&](Runtime& state) {
        output(array) = nullptr;
        Array made = checked_array(format, extent, flags);
        made.address = state.heap.allocate_device(state.devices.own(), made.bytes()).address;
        *array = const_cast<cu2clArray_t>(state.textures.arrays.create(made));
    });
}

cu2clError_t cu2clFreeArray(cu2clArray_t array) {
    return release_call([&](Runtime& state) {
        if (array == nullptr) return;
        require(!state.textures.arrays.at(array).is_level, "a level is freed with its mipmapped array");
        state.streams.wait_for_all();
        state.heap.free(*state.heap.space.containing(state.textures.arrays.at(array).address));
        state.textures.arrays.erase(array);
    });
}

cu2clError_t cu2clMallocMipmappedArray(cu2clMipmappedArray_t* array, const cu2clChannelFormatDesc* format,
                                       cu2clExtent extent, unsigned int levels, unsigned int flags) {
    return api_call([&](Runtime& state) {
        output(array) = nullptr;
        const std::vector<Array> made = levels_of(checked_array(format, extent, flags), levels);
        const Address start =
            state.heap.allocate_device(state.devices.own(), made.back().address + made.back().bytes()).address;
        std::vector<cu2clArray_const_t> handles;
        for (Array level : made) {
            level.address += start;
            handles.push_back(state.textures.arrays.create(level));
        }
        *array = const_cast<cu2clMipmappedArray_t>(state.textures.mipmapped_arrays.create(handles));
    });
}

cu2clError_t cu2clGetMipmappedArrayLevel(cu2clArray_t* array, cu2clMipmappedArray_const_t levels, unsigned int level) {
    return api_call([&](Runtime& state) {
        const std::vector<cu2clArray_const_t>& handles = state.textures.mipmapped_arrays.at(levels);
        require(level < handles.size(), "the array has no such level");
        output(array) = const_cast<cu2clArray_t>(handles[level]);
    });
}

cu2clError_t cu2clFreeMipmappedArray(cu2clMipmappedArray_t array) {
    return release_call([&](Runtime& state) {
        if (array == nullptr) return;
        state.streams.wait_for_all();
        const std::vector<cu2clArray_const_t>& levels = state.textures.mipmapped_arrays.at(array);
        state.heap.free(*state.heap.space.containing(state.textures.arrays.at(levels[0]).address));
        for (const cu2clArray_const_t level : levels) state.textures.arrays.erase(level);
        state.textures.mipmapped_arrays.erase(array);
    });
}

cu2clError_t cu2clArrayGetInfo(cu2clChannelFormatDesc* format, cu2clExtent* extent, unsigned int* flags,
                               cu2clArray_t array) {
    return api_call([&](Runtime& state) {
        const Array& found = state.textures.arrays.at(array);
        if (format != nullptr) *format = found.format;
        if (extent != nullptr) *extent = found.extent;
        if (flags != nullptr) *flags = found.flags;
    });
}

cu2clError_t cu2clGetChannelDesc(cu2clChannelFormatDesc* format, cu2clArray_const_t array) {
    return api_call([&](Runtime& state) { output(format) = state.textures.arrays.at(array).format; });
}

cu2clError_t cu2clMemcpyToArray(cu2clArray_t to, size_t x, size_t y, const void* from, size_t size,
                                cu2clMemcpyKind kind) {
    return run_to_array(to, x, y, from, size, kind, nullptr, Timing::synchronous);
}

cu2clError_t cu2clMemcpyToArrayAsync(cu2clArray_t to, size_t x, size_t y, const void* from, size_t size,
                                     cu2clMemcpyKind kind, cu2clStream_t stream) {
    return run_to_array(to, x, y, from, size, kind, stream, Timing::asynchronous);
}

cu2clError_t cu2clMemcpyFromArray(void* to, cu2clArray_const_t from, size_t x, size_t y, size_t size,
                                  cu2clMemcpyKind kind) {
    return run_from_array(to, from, x, y, size, kind, nullptr, Timing::synchronous);
}

cu2clError_t cu2clMemcpyFromArrayAsync(void* to, cu2clArray_const_t from, size_t x, size_t y, size_t size,
                                       cu2clMemcpyKind kind, cu2clStream_t stream) {
    return run_from_array(to, from, x, y, size, kind, stream, Timing::asynchronous);
}

cu2clError_t cu2clMemcpyArrayToArray(cu2clArray_t to, size_t to_x, size_t to_y, cu2clArray_const_t from, size_t from_x,
                                     size_t from_y, size_t size, cu2clMemcpyKind kind) {
    return api_call([&](Runtime& state) {
        state.transfers.copy(run_in(state, to, to_x, to_y, size), run_in(state, from, from_x, from_y, size),
                             {size, 1, 1}, kind, nullptr, Timing::synchronous);
    });
}

cu2clError_t cu2clMemcpy2DToArray(cu2clArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                  size_t height, cu2clMemcpyKind kind) {
    return rows_to_array(to, x, y, from, pitch, width, height, kind, nullptr, Timing::synchronous);
}

cu2clError_t cu2clMemcpy2DToArrayAsync(cu2clArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                       size_t width, size_t height, cu2clMemcpyKind kind, cu2clStream_t stream) {
    return rows_to_array(to, x, y, from, pitch, width, height, kind, stream, Timing::asynchronous);
}

cu2clError_t cu2clMemcpy2DFromArray(void* to, size_t pitch, cu2clArray_const_t from, size_t x, size_t y, size_t width,
                                    size_t height, cu2clMemcpyKind kind) {
    return rows_from_array(to, pitch, from, x, y, width, height, kind, nullptr, Timing::synchronous);
}

cu2clError_t cu2clMemcpy2DFromArrayAsync(void* to, size_t pitch, cu2clArray_const_t from, size_t x, size_t y,
                                         size_t width, size_t height, cu2clMemcpyKind kind, cu2clStream_t stream) {
    return rows_from_array(to, pitch, from, x, y, width, height, kind, stream, Timing::asynchronous);
}

cu2clError_t cu2clMemcpy2DArrayToArray(cu2clArray_t to, size_t to_x, size_t to_y, cu2clArray_const_t from,
                                       size_t from_x, size_t from_y, size_t width, size_t height,
                                       cu2clMemcpyKind kind) {
    return api_call([&](Runtime& state) {
        state.transfers.copy(rows_in(state, to, to_x, to_y, width, height),
                             rows_in(state, from, from_x, from_y, width, height), {width, height, 1}, kind, nullptr,
                             Timing::synchronous);
    });
}
