#include "sweeps.hpp"

#include <algorithm>

namespace cu2cl::fft {
namespace {

/// Whether each line of the output lies on that line of the input, and on no other.
bool lines_coincide(const Array& input, const Array& output, std::size_t axis) {
    for (std::size_t other = 0; other < input.steps.size(); ++other) {
        if (other == axis || input.extents[other] == 1) continue;
        if (input.steps[other] * input.element_bytes != output.steps[other] * output.element_bytes) return false;
    }
    return input.steps[axis] == output.steps[axis] && (input.real == output.real || input.steps[axis] == 1);
}

std::vector<std::size_t> axes_of(const Problem& problem, bool in_place) {
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool is_real = axis == 0 && (problem.from_real() || problem.to_real());
        if (is_real || problem.extents()[axis] > 1) axes.push_back(axis);
    }
    if (axes.empty()) axes.push_back(0);
    if (in_place && axes.size() == 1 && !lines_coincide(problem.input(true), problem.output(true), axes[0])) {
        axes.push_back(axes[0] == 1 ? 2 : 1);
    }
    if (problem.to_real()) std::ranges::reverse(axes);
    return axes;
}

}  // namespace

std::vector<Sweep> sweeps_of(const Problem& problem, bool in_place) {
    const Operand between = problem.works_in_output(in_place) ? Operand::output : Operand::work_area;
    const auto array_of = [&](Operand operand) {
        if (operand == Operand::work_area) return problem.dense_spectrum();
        return operand == Operand::input ? problem.input(in_place) : problem.output(in_place);
    };
    std::vector<Sweep> sweeps;
    const std::vector<std::size_t> axes = axes_of(problem, in_place);
    for (const std::size_t axis : axes) {
        const Operand from = axis == axes.front() ? Operand::input : between;
        const Operand to = axis == axes.back() ? Operand::output : between;
        sweeps.push_back({axis, from, to, array_of(from), array_of(to)});
    }
    return sweeps;
}

}  // namespace cu2cl::fft
