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
        const std::array<std::byte, sizeof(cl_uint)> zero{};
        Operation operation(stream.enter(*kernel.built->device), Operation::Kind::exclusive);
        operation.queue().fill(operation.use(*variable, Access::write, true).buffer, variable->lead, zero.size(), zero);
        operation.commit();
    }
}

}  // namespace cu2cl::runtime
