#include "lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "../problem.hpp"
#include "butterflies.hpp"

namespace cu2cl::fft {
namespace {

/// The values of a larger butterfly are far more than a core has registers.
std::uint64_t largest_radix_for(const Code& code) { return code.has_doubles() ? 8 : 16; }
/// A prime's butterfly grows with its square. Beyond this, a convolution is cheaper.
constexpr std::uint64_t largest_prime = 31;

using Radices = std::vector<std::uint64_t>;

/// The fewest stages, and of those the most even.
const Radices& best_radices(std::uint64_t n, std::uint64_t largest_radix, std::map<std::uint64_t, Radices>& known) {
    const auto [found, is_new] = known.try_emplace(n);
    Radices& best = found->second;
    const auto cost = [](const Radices& r) { return std::pair(r.size(), std::reduce(r.begin(), r.end())); };
    for (std::uint64_t radix = 2; is_new && radix <= largest_prime; ++radix) {
        if (n % radix != 0 || (radix > largest_radix && rough_part(radix, largest_radix) != radix)) continue;
        Radices tried = best_radices(n / radix, largest_radix, known);
        tried.push_back(radix);
        if (best.empty() || cost(tried) < cost(best)) best = tried;
    }
    return best;
}

/// The largest comes first, where there are no twiddles to take registers.
Radices radices_of(std::uint64_t n, std::uint64_t largest_radix) {
    std::map<std::uint64_t, Radices> known;
    Radices radices = n == 1 ? Radices{1} : best_radices(n, largest_radix, known);
    std::ranges::sort(radices, std::greater());
    return radices;
}

}  // namespace

LineWriter::Buffer LineWriter::next_buffer(std::uint64_t elements) {
    const char* name = std::exchange(next_is_ping_, !next_is_ping_) ? "ping" : "pong";
    buffer_elements_ = std::max(buffer_elements_, elements);
    return {[name](const std::string& index) { return fmt::format("{}[{}]", name, index); },
            [this, name](const std::string& index, const std::string& value) {
                code_.line(fmt::format("{}[{}] = {};", name, index, value));
            }};
}

// Stockham's order, which needs no shuffle at the end. Before the stage, bin k of the transform of every
// (radix rest)th point from j on is at k (radix rest) + j.
void LineWriter::stage(std::uint64_t done, std::uint64_t radix, std::uint64_t rest, bool inverse, const Load& load,
                       const Store& store) {
    if (radix > 1) code_.line(fmt::format("// Radix {}", radix));
    code_.loop("k", done, [&](const std::string& k) {
        code_.loop("j", rest, [&](const std::string& j) {
            std::vector<std::string> values;
            for (std::uint64_t q = 0; q < radix; ++q) {
                values.push_back(code_.define(load(plus(plus(times(k, radix * rest), j), q * rest))));
                if (q == 0 || done == 1) continue;
                const std::string w = code_.define(tables_.twiddle(done, radix, plus(times(k, radix - 1), q - 1)));
                values.back() = code_.define(code_.product(values.back(), w, inverse));
            }
            values = write_butterfly(code_, values, inverse);
            for (std::uint64_t p = 0; p < radix; ++p) store(plus(plus(times(k, rest), j), p * done * rest), values[p]);
        });
    });
}

Load LineWriter::stages(std::uint64_t n, bool inverse, Load load, const Store& store) {
    std::uint64_t done = 1;
    for (const std::uint64_t radix : radices_of(n, largest_radix_for(code_))) {
        const std::uint64_t rest = n / done / radix;
        const Buffer target = rest == 1 && store ? Buffer{{}, store} : next_buffer(n);
        stage(done, radix, rest, inverse, load, target.store);
        load = target.load;
        done *= radix;
    }
    return load;
}

// Bluestein's method: 2 j k = j^2 + k^2 - (k - j)^2 makes the transform a convolution with a chirp, which can be padded
// to a length that has only small factors.
Load LineWriter::convolution(std::uint64_t n, bool inverse, const Load& load, const Store& store) {
    std::uint64_t padded = 2 * n - 1;
    while (rough_part(padded, 5) != 1) ++padded;
    code_.line(fmt::format("// {} points, as a convolution of {}", n, padded));
    const auto weighted = [&](const std::string& value, const std::string& weight) {
        const std::string named = code_.define(value);
        return code_.product(named, code_.define(weight), inverse);
    };
    const auto apply_chirp = [&](const Load& from, const Store& to) {
        code_.loop("k", n, [&](const std::string& k) { to(k, code_.define(weighted(from(k), tables_.chirp(n, k)))); });
    };
    const Buffer signal = next_buffer(padded);
    apply_chirp(load, signal.store);
    code_.loop("k", padded - n, [&](const std::string& k) { signal.store(plus(k, n), "0"); });
    const Load spectrum = stages(padded, false, signal.load, {});
    const auto filtered = [&](const std::string& k) {
        return weighted(spectrum(k), tables_.chirp_spectrum(n, padded, k));
    };
    const Load convolved = stages(padded, true, filtered, {});
    const Buffer target = store ? Buffer{{}, store} : next_buffer(n);
    apply_chirp(convolved, target.store);
    return target.load;
}

Load LineWriter::transform(std::uint64_t n, bool inverse, const Load& load, const Store& store) {
    return rough_part(n, largest_prime) == 1 ? stages(n, inverse, load, store) : convolution(n, inverse, load, store);
}

void LineWriter::complex(std::uint64_t n, bool inverse, const Load& load, const Store& store) {
    transform(n, inverse, load, store);
}

// The transform Z of the pairs holds those of the even and of the odd samples, (Z[k] + conj Z[-k]) / 2 and
// (Z[k] - conj Z[-k]) / 2i. One more butterfly joins them to bins k and n/2 - k, or parts those again.
void LineWriter::mix_mirrored_bins(std::uint64_t n, bool inverse, const Load& load, const Store& store) {
    if (n < 4) return;
    code_.line("// Between the spectrum of the pairs and that of the samples");
    code_.loop("k", n / 4, [&](const std::string& round) {
        const std::string k = plus(round, 1);
        const std::string mirrored = fmt::format("{} - {}", n / 2 - 1, round);
        const std::string a = code_.define(load(k));
        const std::string b = code_.define(code_.conjugate(code_.define(load(mirrored))));
        const std::string even = code_.define(a + " + " + b);
        const std::string difference = code_.define(a + " - " + b);
        const std::string w = code_.define(tables_.real_twiddle(n, inverse ? 1 : 2, k));
        const std::string odd = code_.define(code_.product(difference, w, inverse));
        const std::string half = inverse ? "" : code_.literal(0.5) + " * ";
        store(k, code_.define(half + even + " + " + odd));
        store(mirrored, code_.define(code_.pair(fmt::format("{}{}.x - {}.x", half, even, odd),
                                                fmt::format("{}.y - {}{}.y", odd, half, even))));
    });
}

void LineWriter::from_real(std::uint64_t n, const Load& samples, const Store& bins) {
    if (n % 2 != 0) {
        return complex(n, false, samples, [&](const std::string& k, const std::string& value) {
            code_.block(fmt::format("if ({} <= {})", k, n / 2), [&] { bins(k, value); });
        });
    }
    const Load pairs = transform(n / 2, false, samples, {});
    const std::string first = code_.define(pairs("0"));
    bins("0", code_.define(code_.pair(fmt::format("{0}.x + {0}.y", first), code_.literal(0))));
    bins(std::to_string(n / 2), code_.define(code_.pair(fmt::format("{0}.x - {0}.y", first), code_.literal(0))));
    mix_mirrored_bins(n, false, pairs, bins);
}

// The imaginary parts of the first bin, and of the last of an even line, are ignored: no real signal has them.
void LineWriter::to_real(std::uint64_t n, const Load& bins, const Store& samples) {
    const std::uint64_t points = n % 2 == 0 ? n / 2 : n;
    const Buffer spectrum = next_buffer(points);
    const std::string first = code_.define(bins("0"));
    if (n % 2 == 0) {
        const std::string last = code_.define(bins(std::to_string(n / 2)));
        spectrum.store("0", code_.pair(first + ".x + " + last + ".x", first + ".x - " + last + ".x"));
        mix_mirrored_bins(n, true, bins, spectrum.store);
    } else {
        spectrum.store("0", code_.pair(first + ".x", code_.literal(0)));
        code_.loop("k", n / 2, [&](const std::string& k) {
            const std::string bin = code_.define(bins(plus(k, 1)));
            spectrum.store(plus(k, 1), bin);
            spectrum.store(fmt::format("{} - {}", n - 1, k), code_.conjugate(bin));
        });
    }
    complex(points, true, spectrum.load, samples);
}

}  // namespace cu2cl::fft
