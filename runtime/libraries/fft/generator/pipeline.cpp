// Decimation in frequency. A stage of radix r holds points back until it has r that are a span apart, puts them through
// a butterfly, and lets the bins out a span apart again. Nothing that is computed returns to an earlier stage, so the
// latency of the arithmetic cannot slow the loop. The delay of each stage is a whole number of the later ones' periods,
// so all of their counters can start together.
//
// Every pipeline runs forward. The inverse transform is that of the conjugates, conjugated.
#include "pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace cu2cl::fft {
namespace {

using Kind = Pipeline::Kind;
using Part = Pipeline::Part;

/// A shorter delay is a shift register, since a RAM could not return a word so soon after it was written.
constexpr std::uint64_t shortest_ram = 16;

struct Stage {
    std::size_t number;
    std::uint64_t radix;
    /// Between the points of a butterfly, along a line and in rounds.
    std::uint64_t span;
    std::uint64_t delay;

    bool is_in_ram() const { return delay >= shortest_ram; }
};

/// Odd radices come first, so that most delays are powers of two.
std::vector<Stage> stages_of(const Pipeline& pipeline) {
    std::vector<Stage> stages;
    for (std::uint64_t span = pipeline.points; span > 1;) {
        const std::uint64_t radix = span % 5 == 0 ? 5 : span % 3 == 0 ? 3 : std::countr_zero(span) % 2 == 0 ? 4 : 2;
        span /= radix;
        stages.push_back({stages.size() + 1, radix, span, span * pipeline.lanes});
    }
    return stages;
}

/// Each bin's number, with its digits reversed.
std::vector<std::uint64_t> places_of_bins(std::uint64_t points, const std::vector<Stage>& stages) {
    std::vector<std::uint64_t> places(points);
    for (std::uint64_t bin = 0; bin < points; ++bin) {
        std::uint64_t digits = bin;
        for (const Stage& stage : stages) {
            places[bin] += digits % stage.radix * stage.span;
            digits /= stage.radix;
        }
    }
    return places;
}

class KernelWriter {
public:
    KernelWriter(Definitions& definitions, Code& code, const Pipeline& pipeline)
        : definitions_(definitions),
          code_(code),
          pipeline_(pipeline),
          stages_(stages_of(pipeline)),
          places_(places_of_bins(pipeline.points, stages_)),
          page_(pipeline.points * pipeline.lanes) {}

    void write(const std::string& name) {
        describe();
        line("__attribute__((max_global_work_dim(0)))");
        line("__kernel void {}(", name);
        line("    __global const {}* from, ulong from_start, uint4 from_steps,", type_of(reads(Kind::from_real)));
        line("    __global {}* to, ulong to_start, uint4 to_steps,", type_of(writes(Kind::to_real)));
        code_.block("    uint4 extents, ulong rounds)", [&] {
            declare_state();
            promise_distances();
            code_.block("for (ulong tick = 0; tick < rounds; tick++)", [&] {
                read();
                for (const Stage& stage : stages_) pass_through(stage);
                if (!stages_.empty()) sort();
                write_bin();
                advance();
            });
        });
    }

private:
    template <class... Values>
    void line(const char* format, const Values&... values) {
        code_.line(fmt::format(fmt::runtime(format), values...));
    }
    void unrolled(std::uint64_t rounds, const std::function<void(const std::string&)>& body,
                  const char* counter = "i") {
        if (rounds > 1) line("#pragma unroll");
        code_.loop(counter, rounds, body);
    }

    const char* complex() const { return code_.complex_type(); }
    const char* type_of(bool real) const { return real ? code_.real_type() : complex(); }
    /// Between two parts, the data is complex whatever the kind.
    bool reads(Kind kind) const { return pipeline_.kind == kind && pipeline_.part != Part::second; }
    bool writes(Kind kind) const { return pipeline_.kind == kind && pipeline_.part != Part::first; }
    std::string place(const char* lines) const {
        return fmt::format("{} + (uint4)(point, {}, 0, 0)", lines, pipeline_.lanes > 1 ? "lane" : "0");
    }
    /// In the whole line.
    std::string position(const std::string& place) const {
        if (pipeline_.part == Part::whole) return place + ".x";
        return plus(times(place + ".x", pipeline_.length / pipeline_.points), place + ".y");
    }

    void describe() {
        constexpr const char* kinds[] = {"forward", "inverse", "real-to-complex", "complex-to-real"};
        line("// The {} transform of lines of {} points, at a point in each round.",
             kinds[static_cast<int>(pipeline_.kind)], pipeline_.length);
        if (pipeline_.part != Part::whole) {
            line("// A line is a matrix, and this kernel transforms its {} of {} points.",
                 pipeline_.part == Part::first ? "columns" : "rows", pipeline_.points);
        }
        if (pipeline_.lanes > 1)
            line("// {} neighbours take turns, so that memory is used in bursts.", pipeline_.lanes);
        line("// In each uint4, x is along a line, y leads to the next line, and z and w are further axes.");
    }

    void declare_state() {
        line("uint point = 0{};", pipeline_.lanes > 1 ? ", lane = 0" : "");
        if (stages_.empty()) return line("uint4 reading = 0;");
        line(
            "// Where the lines start that are being read, transformed and written. At first there are only the "
            "first.");
        line("uint4 reading = 0, passing = extents, writing = extents;");
        line("// Each stage's delay lines, for points that wait for their butterfly and bins that wait to leave.");
        for (const Stage& stage : stages_) {
            line("{0} early{1}[{2}][{3}]{4}, late{1}[{2}][{3}]{4};", complex(), stage.number, stage.delay,
                 stage.radix - 1, stage.is_in_ram() ? "" : " = {{0}}");
            line("uint at{0} = 0, bin{0} = 1;", stage.number);
        }
        line("// Two pages: the last stage fills one while the other is read in the order of the bins.");
        line("{} unsorted[{}];", complex(), 2 * page_);
        line("uint filled = {}, page = 0;", page_ + pipeline_.lanes);
    }

    /// The fewest rounds between two uses of a word of `unsorted`, of which one is a write.
    std::uint64_t sorting_distance() const {
        const std::uint64_t n = pipeline_.points;
        std::uint64_t least = 2 * n;
        for (std::uint64_t bin = 0; bin < n; ++bin) {
            const std::uint64_t until_read = n + 1 + bin - places_[bin];
            least = std::min({least, until_read, 2 * n - until_read});
        }
        return least * pipeline_.lanes;
    }

    // The emulator ignores these, so tests/fft/check_distances.py measures them.
    void promise_distances() {
        line("");
        line("// In place, a result replaces only input that it was computed from, and is not read again.");
        line("#pragma ivdep array(from)");
        line("#pragma ivdep array(to)");
        if (stages_.empty()) return;
        line("// The fewest rounds after which a word of each RAM is used again.");
        for (const Stage& stage : stages_) {
            if (!stage.is_in_ram()) continue;
            for (const char* delay_line : {"early", "late"}) {
                line("#pragma ivdep safelen({}) array({}{})", stage.delay, delay_line, stage.number);
            }
        }
        line("#pragma ivdep safelen({}) array(unsorted)", sorting_distance());
    }

    void read() {
        const std::uint64_t n = pipeline_.length;
        const std::string element = fmt::format("from[from_start + {}(in, from_steps)]", definitions_.index());
        line("const uint4 in = {};", place("reading"));
        line("{} z = 0;", complex());
        if (!reads(Kind::to_real)) {
            line("if (all(in < extents)) z{} = {};", reads(Kind::from_real) ? ".x" : "", element);
            if (reads(Kind::inverse)) line("z.y = -z.y;");
            return;
        }
        line("// Only the real part of the result is kept, so a bin can count for its mirror image too.");
        line("const uint k = {};", position("in"));
        line("if (all(in < extents) && k <= {}) z = {};", n / 2, element);
        line("z = k == 0{} ? {} : {};", n % 2 == 0 ? fmt::format(" || k == {}", n / 2) : "",
             code_.pair("z.x", code_.literal(0)), code_.pair("2 * z.x", "-2 * z.y"));
    }

    void pass_through(const Stage& stage) {
        const std::size_t s = stage.number;
        const std::uint64_t last = stage.radix - 1;
        const std::string at = fmt::format("at{}", s);
        line("");
        line("// Stage {}: radix {}, on points that are {} apart", s, stage.radix, stage.span);
        code_.block("", [&] {
            line("{0} points[{1}], bins[{1}];", complex(), stage.radix);
            unrolled(last, [&](const std::string& i) {
                line("points[{2}] = early{0}[{1}][{2}];", s, stage.is_in_ram() ? at : "0", i);
                line("bins[{2}] = late{0}[{1}][{2}];", s, stage.is_in_ram() ? at : "0", i);
            });
            line("points[{}] = z;", last);
            line("bins[{}] = 0;", last);
            line("if (bin{} == 0) {}(points, bins);", s, definitions_.butterfly(stage.radix));
            unrolled(last, [&](const std::string& i) {
                if (!stage.is_in_ram()) shift(stage, i);
                const std::string end = stage.is_in_ram() ? at : std::to_string(stage.delay - 1);
                line("early{}[{}][{}] = points[{}];", s, end, i, plus(i, 1));
                line("late{}[{}][{}] = bins[{}];", s, end, i, plus(i, 1));
            });
            if (stage.span == 1) {
                line("z = bins[0];");
            } else {
                line("z = {}(bins[0], {}[bin{} * {} + {}{}]);", definitions_.product(),
                     definitions_.twiddles(stage.radix, stage.span), s, stage.span, at,
                     pipeline_.lanes > 1 ? fmt::format(" / {}", pipeline_.lanes) : "");
            }
            code_.block(fmt::format("if (++{} == {})", at, stage.delay), [&] {
                line("{} = 0;", at);
                line("bin{0} = bin{0} == {1} ? 0 : bin{0} + 1;", s, last);
            });
        });
    }

    void shift(const Stage& stage, const std::string& i) {
        if (stage.delay == 1) return;
        const auto move = [&](const std::string& j) {
            for (const char* delay_line : {"early", "late"}) {
                line("{0}{1}[{2}][{4}] = {0}{1}[{3}][{4}];", delay_line, stage.number, j, plus(j, 1), i);
            }
        };
        unrolled(stage.delay - 1, move, "j");
    }

    void sort() {
        const std::string place = times(definitions_.order(places_) + "[point]", pipeline_.lanes);
        line("");
        line("unsorted[filled] = z;");
        line("filled = filled == {} ? 0 : filled + 1;", 2 * page_ - 1);
        line("z = unsorted[page + {}{}];", place, pipeline_.lanes > 1 ? " + lane" : "");
    }

    void write_bin() {
        line("");
        line("const uint4 out = {};", place(stages_.empty() ? "reading" : "writing"));
        if (pipeline_.part == Part::first) twiddle_between_parts();
        if (writes(Kind::inverse)) line("z.y = -z.y;");
        line("if (all(out < extents){}) to[to_start + {}(out, to_steps)] = z{};",
             writes(Kind::from_real) ? fmt::format(" && {} <= {}", position("out"), pipeline_.length / 2) : "",
             definitions_.index(), writes(Kind::to_real) ? ".x" : "");
    }

    void twiddle_between_parts() {
        const std::uint64_t n = pipeline_.length;
        const std::uint64_t fine = std::uint64_t{1} << (std::bit_width(n) / 2);
        line("// The twiddle between the columns and the rows, from two short tables");
        line("const uint turn = all(out < extents) ? out.x * out.y : 0;");
        line("z = {}(z, {}[turn / {}]);", definitions_.product(), definitions_.roots(n, fine, (n - 1) / fine + 1),
             fine);
        line("z = {}(z, {}[turn % {}]);", definitions_.product(), definitions_.roots(n, 1, fine), fine);
    }

    void advance() {
        const std::uint64_t lanes = pipeline_.lanes;
        line("");
        if (lanes > 1) line("lane = (lane + 1) % {};", lanes);
        code_.block(fmt::format("if ({}++point == {})", lanes > 1 ? "lane == 0 && " : "", pipeline_.points), [&] {
            line("point = 0;");
            if (!stages_.empty()) {
                line("page = {} - page;", page_);
                line("writing = passing;");
                line("passing = reading;");
            }
            line("reading.y += {};", lanes);
            line("if (reading.y >= extents.y) reading = (uint4)(0, 0, reading.z + 1, reading.w);");
            line("if (reading.z == extents.z) reading = (uint4)(0, 0, 0, reading.w + 1);");
        });
    }

    Definitions& definitions_;
    Code& code_;
    const Pipeline& pipeline_;
    std::vector<Stage> stages_;
    std::vector<std::uint64_t> places_;
    /// The points of one line in each lane.
    std::uint64_t page_;
};

}  // namespace

std::string write_pipeline(Definitions& definitions, const Pipeline& pipeline) {
    constexpr const char* kinds[] = {"forward", "inverse", "r2c", "c2r"};
    std::string stem = fmt::format("{}_{}", kinds[static_cast<int>(pipeline.kind)], pipeline.length);
    if (pipeline.part != Part::whole) {
        stem += fmt::format("_{}_{}", pipeline.part == Part::first ? "first" : "second", pipeline.points);
    }
    if (pipeline.lanes > 1) stem += fmt::format("_x{}", pipeline.lanes);
    return definitions.define(pipeline.doubles ? stem + "_double" : stem, [&](Code& code, const std::string& name) {
        KernelWriter(definitions, code, pipeline).write(name);
    });
}

}  // namespace cu2cl::fft
