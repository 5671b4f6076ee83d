// Runs a node of a graph, or a step of a backlog, through the calls that the program would have made.
#include <cu2cl/runtime.h>

#include "api/runtime.hpp"

namespace cu2cl::runtime {
namespace {

struct Runner {
    cu2clError_t operator()(const work::Nothing& /*nothing*/) const { return cu2clSuccess; }

    cu2clError_t operator()(const work::Kernel& kernel) const {
        const cu2clKernelNodeParams& launch = kernel.call->launch();
        return cu2clLaunchKernel(launch.func, launch.gridDim, launch.blockDim, launch.kernelParams,
                                 launch.sharedMemBytes, stream);
    }

    cu2clError_t operator()(const work::Memcpy& transfer) const {
        const Copy& copy = transfer.copy;
        return api_call([&](Runtime& state) {
            state.transfers.copy(copy.to, copy.from, copy.extent, copy.kind, stream, Timing::in_graph);
        });
    }

    cu2clError_t operator()(const work::Memset& transfer) const {
        const Fill& fill = transfer.fill;
        return api_call([&](Runtime& state) { state.transfers.fill(fill.to, fill.pattern, fill.extent, stream); });
    }

    cu2clError_t operator()(const work::HostFunction& call) const {
        return cu2clLaunchHostFunc(stream, call.function, call.user_data);
    }

    cu2clError_t operator()(const work::RecordEvent& record) const { return cu2clEventRecord(record.event, stream); }

    cu2clError_t operator()(const work::WaitEvent& wait) const { return cu2clStreamWaitEvent(stream, wait.event); }

    cu2clError_t operator()(const work::ChildGraph& child) const {
        for (const std::size_t position : child.schedule->order) {
            const cu2clError_t status = run_work(child.schedule->nodes[position].work, stream);
            if (status != cu2clSuccess) return status;
        }
        return cu2clSuccess;
    }

    cu2clError_t operator()(const work::Allocate& node) const {
        return api_call([&](Runtime&) { node.memory->live = true; });
    }

    cu2clError_t operator()(const work::Free& node) const {
        return api_call([&](Runtime&) { node.memory->live = false; });
    }

    cu2clError_t operator()(const work::Opaque& opaque) const { return opaque.run(stream); }

    cu2clStream_t stream;
};

}  // namespace

cu2clError_t run_work(const Work& work, cu2clStream_t stream) { return std::visit(Runner{stream}, work); }

}  // namespace cu2cl::runtime
