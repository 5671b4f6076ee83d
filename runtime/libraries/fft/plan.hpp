// What a cu2clfftHandle names. Every member function throws Error, and none is thread-safe.
#pragma once

#include <cu2cl/internal/library.hpp>

#include <cu2cl/runtime.h>

#include <memory>
#include <optional>

#include "problem.hpp"
#include "transform.hpp"

namespace cu2cl::fft {

class Plan {
public:
    cu2clStream_t stream() const { return stream_; }
    void set_stream(cu2clStream_t stream) { stream_ = stream; }
    void set_auto_allocation(bool automatic) { auto_allocation_ = automatic; }
    void set_work_area(void* area);

    void make(const Problem& problem);
    const Problem& problem() const;

    /// A checked call, which may be enqueued later.
    struct Execution {
        const void* input;
        void* output;
        int direction;
        /// Null for the plan's own.
        void* work_area;
    };
    Execution prepare(cu2clfftType type, const void* input, void* output, int direction) const;
    void execute(const Execution& call, cu2clStream_t stream);

private:
    using DeviceMemory = std::unique_ptr<runtime::Scratch>;

    void* own_area();
    void enqueue(const cu2clNativeQueue& device, const cu2clNativeBuffer* buffers, bool in_place, int direction);

    cu2clStream_t stream_ = nullptr;
    bool auto_allocation_ = true;
    void* given_area_ = nullptr;
    DeviceMemory own_area_;
    /// At least a byte. Every execution claims to write it, so the runtime runs those of different streams in turn.
    DeviceMemory scratch_;
    /// For cu2clEnqueueNative.
    const char* route_ = nullptr;
    std::optional<Problem> problem_;
    std::unique_ptr<Transform> transform_;
};

}  // namespace cu2cl::fft
