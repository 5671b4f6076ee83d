// The top of a source for an FPGA: kernels, and the functions and tables that they share. Each name determines its
// text, so the sources of many plans can be joined in one image.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "code.hpp"

namespace cu2cl::fft {

class Definitions {
public:
    explicit Definitions(bool doubles);

    /// Defines `cu2cl_fft_STEM` at the first call, after whatever `write(code, name)` defines. Returns the name.
    std::string define(const std::string& stem, const std::function<void(Code&, const std::string&)>& write);

    /// Each returns the name of a function or of a table, which it defines at the first use.
    /// uint f(uint4 place, uint4 steps)
    std::string index();
    /// complex f(complex, complex)
    std::string product();
    /// void f(const complex* points, complex* bins), forward.
    std::string butterfly(std::uint64_t radix);
    /// exp(-2 pi i q j / (radix span)) is at q span + j.
    std::string twiddles(std::uint64_t radix, std::uint64_t span);
    /// exp(-2 pi i k step / n), for k below `count`.
    std::string roots(std::uint64_t n, std::uint64_t step, std::uint64_t count);
    /// `places` must follow from their number.
    std::string order(const std::vector<std::uint64_t>& places);

    const std::string& text() const { return text_; }

private:
    std::string typed(const std::string& stem) const { return doubles_ ? stem + "_double" : stem; }
    std::string complex_table(const std::string& stem, const std::string& comment, std::uint64_t count,
                              const std::function<Complex(std::uint64_t)>& value);

    bool doubles_;
    std::set<std::string> names_;
    std::string text_;
};

}  // namespace cu2cl::fft
