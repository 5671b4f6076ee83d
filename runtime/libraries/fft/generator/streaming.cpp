#include "streaming.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "pipeline.hpp"
#include "sweeps.hpp"

namespace cu2cl::fft {
namespace {

/// In all lanes of a pipeline together. Each takes four complex words of RAM.
constexpr std::uint64_t most_points_on_chip = 8192;
constexpr std::uint64_t longest_line = std::uint64_t{1} << 20U;
/// What a DDR bank moves at once.
constexpr std::uint64_t burst_bytes = 64;

struct Dimension {
    std::uint64_t extent;
    std::uint64_t from_step;
    std::uint64_t to_step;
};

/// That of the line first, and then the others that have more than one element, from the nearest neighbours on.
using Dimensions = std::vector<Dimension>;

Dimensions dimensions_of(const Sweep& sweep, std::uint64_t length) {
    Dimensions dimensions{{length, sweep.source.steps[sweep.axis], sweep.target.steps[sweep.axis]}};
    for (std::size_t axis = 0; axis < sweep.source.extents.size(); ++axis) {
        if (axis == sweep.axis || sweep.source.extents[axis] == 1) continue;
        dimensions.push_back({sweep.source.extents[axis], sweep.source.steps[axis], sweep.target.steps[axis]});
    }
    std::stable_sort(dimensions.begin() + 1, dimensions.end(),
                     [](const Dimension& a, const Dimension& b) { return a.to_step < b.to_step; });
    return dimensions;
}

/// The largest factor up to the square root.
std::uint64_t middle_factor(std::uint64_t n) {
    std::uint64_t best = 1;
    for (std::uint64_t factor = 2; factor * factor <= n; ++factor) {
        if (n % factor == 0) best = factor;
    }
    return best;
}

class Planner {
public:
    Planner(const Problem& problem, bool inverse)
        : problem_(problem), inverse_(inverse), definitions_(problem.doubles()) {}

    void add(const Sweep& sweep) {
        using enum Pipeline::Kind;
        const auto kind = sweep.source.real ? from_real : sweep.target.real ? to_real : inverse_ ? inverse : forward;
        const Pipeline pipeline{kind, problem_.doubles(), problem_.extents()[sweep.axis]};
        const Dimensions dimensions = dimensions_of(sweep, pipeline.length);
        if (pipeline.length > most_points_on_chip) return add_in_two_parts(pipeline, sweep, dimensions);
        launch(pipeline, sweep.from, sweep.to, dimensions);
    }

    StreamingFft result() const { return {definitions_.text(), launches_}; }

private:
    /// The line is read row by row into a matrix in the scratch memory, and its bins are there column by column.
    void add_in_two_parts(Pipeline pipeline, const Sweep& sweep, const Dimensions& dimensions) {
        const auto [length, from_step, to_step] = dimensions.front();
        const std::uint64_t rows = middle_factor(length);
        const std::uint64_t columns = length / rows;
        Dimensions first{{rows, columns * from_step, columns}, {columns, from_step, 1}};
        Dimensions second{{columns, 1, rows * to_step}, {rows, columns, to_step}};
        std::uint64_t scratch_step = length;
        for (auto other = dimensions.begin() + 1; other != dimensions.end(); ++other) {
            first.push_back({other->extent, other->from_step, scratch_step});
            second.push_back({other->extent, scratch_step, other->to_step});
            scratch_step *= other->extent;
        }
        pipeline.part = Pipeline::Part::first;
        launch(pipeline, sweep.from, Operand::scratch, first);
        pipeline.part = Pipeline::Part::second;
        launch(pipeline, Operand::scratch, sweep.to, second);
    }

    /// More than one where a line's neighbour is nearer than its next bin.
    std::uint64_t lanes_for(const Dimension& along, const Dimension& across) const {
        if (along.extent == 1 || across.to_step >= along.to_step) return 1;
        return std::min({burst_bytes / problem_.complex_bytes(), std::bit_ceil(across.extent),
                         std::bit_floor(most_points_on_chip / along.extent)});
    }

    void launch(Pipeline pipeline, Operand from, Operand to, Dimensions dimensions) {
        dimensions.resize(Axes().size(), {1, 0, 0});
        pipeline.points = dimensions[0].extent;
        pipeline.lanes = lanes_for(dimensions[0], dimensions[1]);
        StreamingLaunch launch{write_pipeline(definitions_, pipeline), {from, {}}, {to, {}}, {}};
        for (std::size_t i = 0; i < dimensions.size(); ++i) {
            launch.extents[i] = dimensions[i].extent;
            launch.from.steps[i] = dimensions[i].from_step;
            launch.to.steps[i] = dimensions[i].to_step;
        }
        Axes padded = launch.extents;
        padded[1] = (padded[1] + pipeline.lanes - 1) / pipeline.lanes * pipeline.lanes;
        launch.rounds = product(padded) + pipeline.latency();
        launches_.push_back(launch);
    }

    const Problem& problem_;
    bool inverse_;
    Definitions definitions_;
    std::vector<StreamingLaunch> launches_;
};

bool has_long_line(const Problem& problem) {
    return std::max({problem.extents()[0], problem.extents()[1], problem.extents()[2]}) > most_points_on_chip;
}

}  // namespace

std::string obstacle_to_streaming(const Problem& problem) {
    using std::to_string;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::uint64_t n = problem.extents()[axis];
        if (rough_part(n, 5) != 1) return to_string(n) + " has other prime factors than 2, 3 and 5";
        if (n > longest_line) return "an axis has more than " + to_string(longest_line) + " points";
    }
    if (has_long_line(problem) && std::ranges::count(problem.extents(), 1) == 0) {
        return "it is a batch with three axes, of which one has more than " + to_string(most_points_on_chip) +
               " points";
    }
    std::uint64_t elements = product(problem.extents());
    for (const Array& array : {problem.input(true), problem.output(true)}) {
        elements = std::max(elements, array.bytes() / array.element_bytes);
    }
    return elements > std::numeric_limits<std::int32_t>::max() ? "an array has 2^31 elements or more" : "";
}

StreamingFft generate_streaming_fft(const Problem& problem, bool in_place, bool inverse) {
    Planner planner(problem, inverse);
    for (const Sweep& sweep : sweeps_of(problem, in_place)) planner.add(sweep);
    return planner.result();
}

std::size_t streaming_scratch_bytes(const Problem& problem) {
    return has_long_line(problem) ? product(problem.extents()) * problem.complex_bytes() : 0;
}

}  // namespace cu2cl::fft
