#include "generator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "lines.hpp"
#include "sweeps.hpp"
#include "tables.hpp"

namespace cu2cl::fft {
namespace {

/// The least that OpenCL lets a device have.
constexpr std::uint64_t constant_bytes = 64 << 10;

class PassWriter {
public:
    PassWriter(const Problem& problem, const Array& from, const Array& to, std::size_t axis, Tables& tables)
        : code_(problem.doubles()),
          lines_(code_, tables),
          from_(from),
          to_(to),
          axis_(axis),
          n_(problem.extents()[axis]) {}

    std::uint64_t line_count() const { return product(from_.extents) / from_.extents[axis_]; }
    std::uint64_t buffer_elements() const { return lines_.buffer_elements(); }

    /// The loop over the lines.
    std::string write(std::uint64_t groups, bool inverse) {
        const std::string lines = std::to_string(line_count());
        const std::string share = "(int)((get_group_id(0){}) * (ulong)" + lines + " / " + std::to_string(groups) + ")";
        const std::string range = groups == 1 ? "line = 0; line < " + lines
                                              : "line = " + replace_all(share, "{}", "") +
                                                    ", end = " + replace_all(share, "{}", " + 1") + "; line < end";
        code_.block("for (int " + range + "; line++)", [&] {
            code_.line(fmt::format("__global const {}* in = from + ({});", type_of(from_), start_of(from_, "from")));
            code_.line(fmt::format("__global {}* out = to + ({});", type_of(to_), start_of(to_, "to")));
            const Load load = std::bind_front(&PassWriter::load, this);
            const Store store = std::bind_front(&PassWriter::store, this);
            if (from_.real) return lines_.from_real(n_, load, store);
            to_.real ? lines_.to_real(n_, load, store) : lines_.complex(n_, inverse, load, store);
        });
        return code_.text();
    }

    std::string array_parameters() const {
        return fmt::format("__global const {}* from, int from_start, __global {}* to, int to_start", type_of(from_),
                           type_of(to_));
    }

private:
    const char* type_of(const Array& array) const { return array.real ? code_.real_type() : code_.complex_type(); }

    /// Axes that continue each other count as one, which saves the divisions.
    std::string start_of(const Array& array, const std::string& name) const {
        struct Run {
            std::uint64_t extent;
            std::uint64_t step;
        };
        std::vector<Run> runs;
        for (std::size_t axis = 0; axis < array.extents.size(); ++axis) {
            if (axis == axis_ || array.extents[axis] == 1) continue;
            if (runs.empty() || runs.back().extent * runs.back().step != array.steps[axis]) {
                runs.push_back({1, array.steps[axis]});
            }
            runs.back().extent *= array.extents[axis];
        }
        std::string start = name + "_start";
        std::string place = "line";
        for (const Run& run : runs) {
            start =
                plus(start, times(&run == &runs.back() ? place : fmt::format("{} % {}", place, run.extent), run.step));
            place += fmt::format(" / {}", run.extent);
        }
        return start;
    }

    std::string element(const char* line, const Array& array, const std::string& index) const {
        return fmt::format("{}[{}]", line, times(index, array.steps[axis_]));
    }

    std::string load(const std::string& index) const {
        const auto at = [&](const std::string& i) { return element("in", from_, i); };
        if (!from_.real) return at(index);
        if (n_ % 2 != 0) return code_.pair(at(index), code_.literal(0));
        return code_.pair(at(times(index, 2)), at(plus(times(index, 2), 1)));
    }

    void store(const std::string& index, const std::string& value) {
        const auto assign = [&](const std::string& i, const char* part) {
            code_.line(fmt::format("{} = {}{};", element("out", to_, i), value, part));
        };
        if (!to_.real || n_ % 2 != 0) return assign(index, to_.real ? ".x" : "");
        assign(times(index, 2), ".x");
        assign(plus(times(index, 2), 1), ".y");
    }

    Code code_;
    LineWriter lines_;
    Array from_;
    Array to_;
    std::size_t axis_;
    std::uint64_t n_;
};

/// A kernel's text, but for the tables, whose place depends on all kernels.
struct Draft {
    std::string comment;
    std::string parameters;
    std::string body;
};

void add_buffers(Pass& pass, Draft& draft, std::uint64_t elements, const Problem& problem, const Machine& machine) {
    if (elements == 0) return;
    pass.buffer_bytes = elements * problem.complex_bytes();
    pass.has_local_buffers = 2 * pass.buffer_bytes <= machine.local_bytes;
    draft.parameters +=
        fmt::format(",\n        {0} {1}* restrict ping, {0} {1}* restrict pong",
                    pass.has_local_buffers ? "__local" : "__global", Code(problem.doubles()).complex_type());
    if (pass.has_local_buffers || pass.groups == 1) return;
    pass.buffer_bytes *= pass.groups;
    draft.body.insert(0, fmt::format("ping += get_group_id(0) * {0};\npong += get_group_id(0) * {0};\n", elements));
}

}  // namespace

GeneratedFft generate_fft(const Problem& problem, bool in_place, bool inverse, const Machine& machine,
                          const std::string& name) {
    GeneratedFft fft;
    Tables tables(name + "_tables");
    std::vector<Draft> drafts;
    for (const auto& [axis, from, to, source, target] : sweeps_of(problem, in_place)) {
        Pass& pass = fft.passes.emplace_back(name + "_along_" + "xyz"[axis], from, to);
        PassWriter writer(problem, source, target, axis, tables);
        pass.groups = std::min(machine.cores, writer.line_count());
        Draft& draft =
            drafts.emplace_back(fmt::format("// {} transform of {} points, {} times", inverse ? "Inverse" : "Forward",
                                            problem.extents()[axis], writer.line_count()),
                                writer.array_parameters(), writer.write(pass.groups, inverse));
        add_buffers(pass, draft, writer.buffer_elements(), problem, machine);
    }

    Code code(problem.doubles());
    if (problem.doubles()) code.line("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    std::string table_parameter;
    if (tables.values().size() * problem.complex_bytes() <= constant_bytes) {
        tables.write(code);
    } else {
        fft.tables = tables.values();
        table_parameter = fmt::format(", __global const {}* restrict {}", code.complex_type(), tables.name());
    }
    for (std::size_t i = 0; i < drafts.size(); ++i) {
        code.line("");
        code.line(drafts[i].comment);
        code.line("__kernel __attribute__((reqd_work_group_size(1, 1, 1)))");
        code.block(fmt::format("void {}({}{})", fft.passes[i].kernel, drafts[i].parameters, table_parameter), [&] {
            for (const std::string& line : split(drafts[i].body, '\n')) code.line(line);
        });
    }
    fft.source = code.text();
    return fft;
}

}  // namespace cu2cl::fft
