// The constants that a program's loops look up, in one array.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "code.hpp"

namespace cu2cl::fft {

class Tables {
public:
    explicit Tables(std::string name) : name_(std::move(name)) {}

    const std::string& name() const { return name_; }
    const std::vector<Complex>& values() const { return values_; }

    /// Each returns the text of one entry, and adds its table at the first use.
    /// exp(-2 pi i k q / (done radix)) is at k (radix - 1) + q - 1.
    std::string twiddle(std::uint64_t done, std::uint64_t radix, const std::string& index);
    /// -i exp(-2 pi i k / n) / `divisor`, for k up to n / 4.
    std::string real_twiddle(std::uint64_t n, unsigned divisor, const std::string& k);
    /// exp(-pi i k^2 / n)
    std::string chirp(std::uint64_t n, const std::string& k);
    /// The spectrum of the conjugate chirp, wrapped around `padded` points, and divided by their number.
    std::string chirp_spectrum(std::uint64_t n, std::uint64_t padded, const std::string& k);

    /// The array's definition in constant memory.
    void write(Code& code) const;

private:
    std::string entry(const std::string& title, const std::string& index, const std::function<void()>& append);

    std::string name_;
    std::vector<Complex> values_;
    /// By title.
    std::map<std::string, std::size_t> starts_;
};

}  // namespace cu2cl::fft
