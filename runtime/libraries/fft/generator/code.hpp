// OpenCL C text on complex numbers of one precision.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <string>

namespace cu2cl::fft {

using Complex = std::complex<double>;

/// exp(-2 pi i k / n)
Complex root_of_unity(std::uint64_t k, std::uint64_t n);

class Code {
public:
    explicit Code(bool doubles) : doubles_(doubles) {}

    bool has_doubles() const { return doubles_; }
    const char* real_type() const { return doubles_ ? "double" : "float"; }
    const char* complex_type() const { return doubles_ ? "double2" : "float2"; }
    std::string literal(double value) const;
    std::string pair(const std::string& real, const std::string& imaginary) const;
    std::string conjugate(const std::string& z) const { return pair(z + ".x", "-" + z + ".y"); }
    std::string product(const std::string& a, const std::string& b, bool conjugates_b = false) const;

    void line(const std::string& text);
    /// Declares a complex constant, and returns its name.
    std::string define(const std::string& value);
    /// An empty `head` makes a scope.
    void block(const std::string& head, const std::function<void()>& body);
    /// Counts `counter` from 0. `body` gets its name, or "0" where one round needs no loop.
    void loop(const std::string& counter, std::uint64_t rounds, const std::function<void(const std::string&)>& body);

    const std::string& text() const { return text_; }

private:
    bool doubles_;
    std::string text_;
    std::size_t depth_ = 0;
    unsigned names_ = 0;
};

/// The text of an integer expression, without terms that are 0 and factors that are 1.
std::string plus(const std::string& a, const std::string& b);
std::string plus(const std::string& a, std::uint64_t b);
std::string times(const std::string& a, std::uint64_t b);

}  // namespace cu2cl::fft
