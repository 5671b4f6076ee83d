// Notices the kernels that a driver drops without failing its queue. Guarded by runtime_mutex().
#pragma once

#include <cu2cl/internal/opencl.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cu2cl::runtime {

/// While it lives, enqueue_kernel() gives it the event of each kernel in the context.
class KernelWatch {
public:
    explicit KernelWatch(cl_context context);
    ~KernelWatch();
    KernelWatch(const KernelWatch&) = delete;
    KernelWatch& operator=(const KernelWatch&) = delete;

    /// Null if nobody watches the queue's context.
    static KernelWatch* of(cl_command_queue queue);

    void add(cl_kernel kernel, Handle<cl_event> event);
    /// The name of the first kernel that has failed since the last call.
    std::optional<std::string> take_failure();

private:
    struct Pending {
        std::string kernel;
        Handle<cl_event> event;
    };

    void drop_ended();

    cl_context context_;
    std::vector<Pending> pending_;
    std::size_t next_sweep_ = 0;
    std::optional<std::string> failure_;
};

}  // namespace cu2cl::runtime
