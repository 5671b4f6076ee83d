// A constant factor is never applied by itself. It waits in a Term for the next sum, which is then a multiply-add:
// c a + d b = c (a + d/c b). The first input has no factor and leads every sum that it is part of, so no bin has one.
#include "butterflies.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace cu2cl::fft {
namespace {

/// scale * i^turns * name
struct Term {
    std::string name;
    double scale = 1;
    unsigned turns = 0;

    Term turned(unsigned more) const { return {name, scale, (turns + more) % 4}; }
    Term operator*(double factor) const {
        return Term{name, scale * std::abs(factor), turns}.turned(factor < 0 ? 2 : 0);
    }
};

using Terms = std::vector<Term>;

/// The length of the inner transforms; `n` if that is prime. A coprime one is best, since it needs no twiddles.
std::size_t first_factor(std::size_t n) {
    for (std::size_t factor = 2; factor < n; ++factor) {
        if (n % factor == 0 && std::gcd(factor, n / factor) == 1) return factor;
    }
    if (n > 4 && n % 4 == 0) return 4;
    std::size_t factor = 2;
    while (n % factor != 0) ++factor;
    return factor;
}

class Butterfly {
public:
    Butterfly(Code& code, bool inverse) : code_(code), inverse_(inverse) {}

    Terms transform(const Terms& x) {
        if (x.size() == 1) return x;
        if (x.size() == 2) return {sum(x[0], x[1]), sum(x[0], x[1] * -1)};
        const std::size_t inner = first_factor(x.size());
        return inner == x.size() ? odd_prime(x) : composite(x, inner, x.size() / inner);
    }

private:
    Complex root(std::size_t k, std::size_t n) const {
        return inverse_ ? std::conj(root_of_unity(k, n)) : root_of_unity(k, n);
    }

    Term sum(const Term& a, const Term& b) {
        const double ratio = b.scale / a.scale;
        const std::string factor = std::abs(ratio - 1) < 1e-14 ? "" : code_.literal(ratio) + " * ";
        const unsigned turns = (b.turns + 4 - a.turns) % 4;
        const auto part = [&](const char* of_a, bool adds, const char* of_b) {
            return fmt::format("{}{} {} {}{}{}", a.name, of_a, adds ? '+' : '-', factor, b.name, of_b);
        };
        const std::string value = turns % 2 == 0
                                      ? part("", turns == 0, "")
                                      : code_.pair(part(".x", turns == 3, ".y"), part(".y", turns == 1, ".x"));
        return {code_.define(value), a.scale, a.turns};
    }

    Term rotated(const Term& z, Complex by) {
        if (by.imag() == 0) return z * by.real();
        if (by.real() == 0) return z.turned(1) * by.imag();
        return sum(z * by.real(), z.turned(1) * by.imag());
    }

    /// Inputs j and n - j share a cosine and a sine, and so do bins k and n - k.
    Terms odd_prime(const Terms& x) {
        const std::size_t n = x.size();
        Terms sums(n / 2 + 1);
        Terms differences(n / 2 + 1);
        Terms bins(n, x[0]);
        for (std::size_t j = 1; j <= n / 2; ++j) {
            sums[j] = sum(x[j], x[n - j]);
            differences[j] = sum(x[j], x[n - j] * -1);
            bins[0] = sum(bins[0], sums[j]);
        }
        for (std::size_t k = 1; k <= n / 2; ++k) {
            Term cosines = x[0];
            Term sines = differences[1] * root(k, n).imag();
            for (std::size_t j = 1; j <= n / 2; ++j) {
                cosines = sum(cosines, sums[j] * root(j * k, n).real());
                if (j > 1) sines = sum(sines, differences[j] * root(j * k, n).imag());
            }
            bins[k] = sum(cosines, sines.turned(1));
            bins[n - k] = sum(cosines, sines.turned(3));
        }
        return bins;
    }

    /// Good and Thomas's method for coprime factors, else Cooley and Tukey's.
    Terms composite(const Terms& x, std::size_t inner, std::size_t outer) {
        const std::size_t n = x.size();
        const bool coprime = std::gcd(inner, outer) == 1;
        std::vector<Terms> columns(inner);
        for (std::size_t j = 0; j < outer; ++j) {
            Terms row;
            for (std::size_t i = 0; i < inner; ++i) row.push_back(x[(i * outer + j * (coprime ? inner : 1)) % n]);
            row = transform(row);
            for (std::size_t k = 0; k < inner; ++k) {
                columns[k].push_back(coprime ? row[k] : rotated(row[k], root(j * k, n)));
            }
        }
        for (Terms& column : columns) column = transform(column);
        Terms bins;
        for (std::size_t k = 0; k < n; ++k) bins.push_back(columns[k % inner][coprime ? k % outer : k / inner]);
        return bins;
    }

    Code& code_;
    bool inverse_;
};

}  // namespace

std::vector<std::string> write_butterfly(Code& code, const std::vector<std::string>& values, bool inverse) {
    Terms terms;
    terms.reserve(values.size());
    for (const std::string& value : values) terms.push_back({value});
    std::vector<std::string> bins;
    for (const Term& bin : Butterfly(code, inverse).transform(terms)) bins.push_back(bin.name);
    return bins;
}

}  // namespace cu2cl::fft
