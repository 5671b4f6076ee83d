#include "code.hpp"

#include <fmt/core.h>

#include <numbers>

namespace cu2cl::fft {

Complex root_of_unity(std::uint64_t k, std::uint64_t n) {
    // Whole quarter turns are exact.
    constexpr Complex quarter_turns[] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    const std::uint64_t quarters = 4 * (k % n);
    const double rest = static_cast<double>(quarters % n) / static_cast<double>(n);
    return quarter_turns[quarters / n] * std::polar(1.0, -std::numbers::pi / 2 * rest);
}

std::string Code::literal(double value) const {
    std::string digits = doubles_ ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
    if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
    return doubles_ ? digits : digits + "f";
}

std::string Code::pair(const std::string& real, const std::string& imaginary) const {
    return fmt::format("({})({}, {})", complex_type(), real, imaginary);
}

std::string Code::product(const std::string& a, const std::string& b, bool conjugates_b) const {
    // A compiler fuses the first product of a sum, and only there does a minus sign cost nothing.
    return pair(fmt::format("{2}{0}.y * {1}.y + {0}.x * {1}.x", a, b, conjugates_b ? "" : "-"),
                fmt::format("{2}{0}.x * {1}.y + {0}.y * {1}.x", a, b, conjugates_b ? "-" : ""));
}

void Code::line(const std::string& text) { text_ += std::string(text.empty() ? 0 : 4 * depth_, ' ') + text + '\n'; }

std::string Code::define(const std::string& value) {
    std::string name = fmt::format("z{}", names_++);
    line(fmt::format("const {} {} = {};", complex_type(), name, value));
    return name;
}

void Code::block(const std::string& head, const std::function<void()>& body) {
    line(head.empty() ? "{" : head + " {");
    ++depth_;
    body();
    --depth_;
    line("}");
}

void Code::loop(const std::string& counter, std::uint64_t rounds, const std::function<void(const std::string&)>& body) {
    if (rounds == 1) return body("0");
    block(fmt::format("for (int {0} = 0; {0} < {1}; {0}++)", counter, rounds), [&] { body(counter); });
}

std::string plus(const std::string& a, const std::string& b) { return a == "0" ? b : b == "0" ? a : a + " + " + b; }

std::string plus(const std::string& a, std::uint64_t b) { return plus(a, std::to_string(b)); }

std::string times(const std::string& a, std::uint64_t b) {
    if (a == "0" || b == 1) return a;
    return fmt::format("{} * {}", a.find(' ') == std::string::npos ? a : "(" + a + ")", b);
}

}  // namespace cu2cl::fft
