#include "parallel_transform.hpp"

namespace cu2cl::fft {

CoreTransform& ParallelTransform::core(const cu2clNativeQueue& device, int direction) {
    std::optional<CoreTransform>& slot = direction == CU2CLFFT_FORWARD ? forward_ : inverse_;
    if (!slot) slot.emplace(device, problem_.core_extents(), problem_.doubles(), direction);
    return *slot;
}

void ParallelTransform::enqueue(const cu2clNativeQueue& device, const Operands& operands, int direction) {
    const bool in_place = operands.in_place;
    const bool in_output = problem_.works_in_output(in_place);
    const Location dense = in_output ? operands.output : operands.work_area;
    const bool gathers = !in_output || !in_place;
    CoreTransform& transform = core(device, direction);
    if (gathers && !layout_) layout_.emplace(device, problem_);

    if (gathers) layout_->gather(device.queue, problem_.input(in_place), operands.input, dense);
    transform.enqueue(device.queue, dense);
    if (!in_output) layout_->scatter(device.queue, problem_.output(in_place), operands.output, dense);
}

}  // namespace cu2cl::fft
