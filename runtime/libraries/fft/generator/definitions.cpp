#include "definitions.hpp"

#include <fmt/core.h>

#include "butterflies.hpp"

namespace cu2cl::fft {
namespace {

void write_table(Code& code, const char* type, const std::string& name, std::uint64_t count, std::uint64_t in_row,
                 const std::function<std::string(std::uint64_t)>& entry) {
    code.line(fmt::format("__constant {} {}[{}] = {{", type, name, count));
    for (std::uint64_t start = 0; start < count; start += in_row) {
        std::string row = "   ";
        for (std::uint64_t i = start; i < count && i < start + in_row; ++i) row += " " + entry(i) + ",";
        code.line(row);
    }
    code.line("};");
}

}  // namespace

Definitions::Definitions(bool doubles) : doubles_(doubles) {
    if (doubles) text_ = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
}

std::string Definitions::define(const std::string& stem, const std::function<void(Code&, const std::string&)>& write) {
    std::string name = "cu2cl_fft_" + stem;
    if (!names_.insert(name).second) return name;
    Code code(doubles_);
    write(code, name);
    text_ += (text_.empty() ? "" : "\n") + code.text();
    return name;
}

std::string Definitions::index() {
    return define("index", [](Code& code, const std::string& name) {
        code.block(fmt::format("uint {}(uint4 place, uint4 steps)", name), [&] {
            code.line("return place.x * steps.x + place.y * steps.y + place.z * steps.z + place.w * steps.w;");
        });
    });
}

std::string Definitions::product() {
    return define(typed("product"), [](Code& code, const std::string& name) {
        code.block(fmt::format("{0} {1}({0} a, {0} b)", code.complex_type(), name),
                   [&] { code.line("return " + code.product("a", "b") + ";"); });
    });
}

std::string Definitions::butterfly(std::uint64_t radix) {
    return define(typed(fmt::format("radix{}", radix)), [&](Code& code, const std::string& name) {
        code.block(fmt::format("void {1}(const {0}* points, {0}* bins)", code.complex_type(), name), [&] {
            std::vector<std::string> values(radix);
            for (std::uint64_t i = 0; i < radix; ++i) values[i] = fmt::format("points[{}]", i);
            values = write_butterfly(code, values, false);
            for (std::uint64_t i = 0; i < radix; ++i) code.line(fmt::format("bins[{}] = {};", i, values[i]));
        });
    });
}

std::string Definitions::complex_table(const std::string& stem, const std::string& comment, std::uint64_t count,
                                       const std::function<Complex(std::uint64_t)>& value) {
    return define(typed(stem), [&](Code& code, const std::string& name) {
        code.line("// " + comment);
        write_table(code, code.complex_type(), name, count, doubles_ ? 2 : 3, [&](std::uint64_t i) {
            return code.pair(code.literal(value(i).real()), code.literal(value(i).imag()));
        });
    });
}

std::string Definitions::twiddles(std::uint64_t radix, std::uint64_t span) {
    const std::uint64_t n = radix * span;
    return complex_table(fmt::format("twiddles_{}x{}", radix, span),
                         fmt::format("exp(-2 pi i bin j / {}) is at bin * {} + j.", n, span), n,
                         [&](std::uint64_t i) { return root_of_unity(i / span * (i % span), n); });
}

std::string Definitions::roots(std::uint64_t n, std::uint64_t step, std::uint64_t count) {
    return complex_table(fmt::format("{}_roots_of_{}_by_{}", count, n, step),
                         fmt::format("exp(-2 pi i {} / {}) is at k.", times("k", step), n), count,
                         [&](std::uint64_t k) { return root_of_unity(k * step, n); });
}

std::string Definitions::order(const std::vector<std::uint64_t>& places) {
    return define(fmt::format("order_{}", places.size()), [&](Code& code, const std::string& name) {
        code.line("// When each bin leaves the last stage.");
        write_table(code, "ushort", name, places.size(), 16,
                    [&](std::uint64_t k) { return std::to_string(places[k]); });
    });
}

}  // namespace cu2cl::fft
