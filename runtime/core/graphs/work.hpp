// One operation of a stream as data: what a node of a graph holds, and a step of a backlog.
#pragma once

#include <cu2cl/graphs.h>
#include <cu2cl/internal/program.hpp>

#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "core/memory/box.hpp"
#include "core/memory/pools.hpp"

namespace cu2cl::runtime {

struct Schedule;

/// A launch that owns its arguments.
class KernelCall {
public:
    KernelCall(const cu2clKernelNodeParams& launch, const KernelInfo& kernel);
    KernelCall(const KernelCall&) = delete;
    KernelCall& operator=(const KernelCall&) = delete;

    /// Its `kernelParams` point into this object.
    const cu2clKernelNodeParams& launch() const { return launch_; }

private:
    cu2clKernelNodeParams launch_;
    std::vector<Bytes> values_;
    std::vector<void*> addresses_;
};

namespace work {

struct Nothing {};

struct Kernel {
    Kernel(const cu2clKernelNodeParams& launch, const KernelInfo& kernel)
        : call(std::make_shared<KernelCall>(launch, kernel)) {}

    std::shared_ptr<const KernelCall> call;
};

struct Memcpy {
    Copy copy;
    /// Its source, if that was taken aside.
    std::shared_ptr<const Bytes> aside{};
};

struct Memset {
    Fill fill;
};

struct HostFunction {
    cu2clHostFn_t function;
    void* user_data;
};

struct RecordEvent {
    cu2clEvent_t event;
};

struct WaitEvent {
    cu2clEvent_t event;
};

struct ChildGraph {
    std::shared_ptr<const Schedule> schedule;
};

struct Allocate {
    std::shared_ptr<GraphMemory> memory;
};

struct Free {
    std::shared_ptr<GraphMemory> memory;
};

/// What only its maker understands, such as the call of a library. It is called outside the lock.
struct Opaque {
    std::function<cu2clError_t(cu2clStream_t)> run;
};

}  // namespace work

using Work =
    std::variant<work::Nothing, work::Kernel, work::Memcpy, work::Memset, work::HostFunction, work::RecordEvent,
                 work::WaitEvent, work::ChildGraph, work::Allocate, work::Free, work::Opaque>;

/// Does the work in a stream, as the program's own call would. It is called outside the lock.
using RunWork = cu2clError_t (*)(const Work&, cu2clStream_t);

cu2clGraphNodeType node_type(const Work& work);

}  // namespace cu2cl::runtime
