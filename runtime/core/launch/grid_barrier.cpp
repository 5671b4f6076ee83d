#include "core/launch/grid_barrier.hpp"

#include "core/memory/operation.hpp"

namespace cu2cl::runtime {
namespace {

/// As in cuda_headers/cooperative_groups.h.
constexpr std::string_view barrier_name = "cu2cl_grid_arrivals";

}  // namespace

void reset_grid_barrier(const RegisteredKernel& kernel, Stream& stream) {
    for (Allocation* variable : kernel.variables) {
        if (variable == nullptr || variable->variable.find(barrier_name) == std::string::npos) continue;
        const cl_uint zero = 0;
        Operation operation(stream.enter(*kernel.built->device), Operation::Kind::exclusive);
        check(clEnqueueFillBuffer(operation.queue().native(), operation.use(*variable, Access::write, true).buffer,
                                  &zero, sizeof zero, variable->lead, sizeof zero, 0, nullptr, nullptr),
              "clEnqueueFillBuffer");
        operation.commit();
    }
}

}  // namespace cu2cl::runtime
