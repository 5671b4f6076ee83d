#include "tables.hpp"

#include <fmt/core.h>

namespace cu2cl::fft {
namespace {

Complex chirp_at(std::uint64_t k, std::uint64_t n) { return root_of_unity(k * k, 2 * n); }

/// The forward DFT of every `step`th value, on the host. `roots` are those of the whole length, which has small
/// factors.
std::vector<Complex> spectrum_of(const Complex* values, std::size_t step, const std::vector<Complex>& roots) {
    const std::size_t n = roots.size() / step;
    if (n == 1) return {*values};
    std::size_t radix = 2;
    while (n % radix != 0) ++radix;
    std::vector<Complex> bins(n);
    for (std::size_t q = 0; q < radix; ++q) {
        const std::vector<Complex> part = spectrum_of(values + q * step, step * radix, roots);
        for (std::size_t k = 0; k < n; ++k) bins[k] += part[k % part.size()] * roots[q * k % n * step];
    }
    return bins;
}

}  // namespace

std::string Tables::entry(const std::string& title, const std::string& index, const std::function<void()>& append) {
    const auto [start, is_new] = starts_.emplace(title, values_.size());
    if (is_new) append();
    return fmt::format("{}[{}]", name_, plus(std::to_string(start->second), index));
}

std::string Tables::twiddle(std::uint64_t done, std::uint64_t radix, const std::string& index) {
    return entry(fmt::format("Twiddles that join {} transforms of {} points", radix, done), index, [&] {
        for (std::uint64_t k = 0; k < done; ++k) {
            for (std::uint64_t q = 1; q < radix; ++q) values_.push_back(root_of_unity(k * q, done * radix));
        }
    });
}

std::string Tables::real_twiddle(std::uint64_t n, unsigned divisor, const std::string& k) {
    return entry(fmt::format("Twiddles of {} real points, divided by {}", n, divisor), k, [&] {
        for (std::uint64_t i = 0; i <= n / 4; ++i) values_.push_back(root_of_unity(i, n) * Complex(0, -1.0 / divisor));
    });
}

std::string Tables::chirp(std::uint64_t n, const std::string& k) {
    return entry(fmt::format("The chirp of {} points", n), k, [&] {
        for (std::uint64_t i = 0; i < n; ++i) values_.push_back(chirp_at(i, n));
    });
}

std::string Tables::chirp_spectrum(std::uint64_t n, std::uint64_t padded, const std::string& k) {
    return entry(fmt::format("The spectrum of the chirp of {} points, padded to {}", n, padded), k, [&] {
        std::vector<Complex> wrapped(padded);
        for (std::uint64_t i = 0; i < n; ++i) {
            wrapped[i] = wrapped[(padded - i) % padded] = std::conj(chirp_at(i, n)) / static_cast<double>(padded);
        }
        std::vector<Complex> roots(padded);
        for (std::uint64_t i = 0; i < padded; ++i) roots[i] = root_of_unity(i, padded);
        const std::vector<Complex> bins = spectrum_of(wrapped.data(), 1, roots);
        values_.insert(values_.end(), bins.begin(), bins.end());
    });
}

void Tables::write(Code& code) const {
    if (values_.empty()) return;
    std::map<std::size_t, std::string> titles;
    for (const auto& [title, start] : starts_) titles[start] = title;
    code.line(fmt::format("__constant {} {}[{}] = {{", code.complex_type(), name_, values_.size()));
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if (titles.contains(i)) code.line(fmt::format("    // {}: {}", i, titles[i]));
        code.line(fmt::format("    {},", code.pair(code.literal(values_[i].real()), code.literal(values_[i].imag()))));
    }
    code.line("};");
}

}  // namespace cu2cl::fft
