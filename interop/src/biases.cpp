#include "biases.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <map>

#include "base/text.hpp"

namespace cu2cl::interop {
namespace {

/// These bound the work for each launch.
constexpr std::size_t most_counts = 16;
constexpr std::size_t most_counts_in_triples = 6;
constexpr std::uint64_t largest_bias = std::uint64_t{1} << 38U;
constexpr std::uint64_t widest_halo = 2;

struct Written {
    Counts macros;
    Counts literals;
};

Written numbers_in(const std::string& source) {
    Written written;
    for (const std::string& line : split(source, '\n')) {
        const bool is_macro = line.starts_with("#define ") && line.find('.') == std::string::npos &&
                              !line.starts_with("#define CU2CL_") && !line.starts_with("#define warpSize");
        for (const std::string& word : words_in(line)) {
            const std::uint64_t value = std::strtoull(word.c_str(), nullptr, 0);
            if (value == 0 || value > largest_bias) continue;
            written.literals.insert(value);
            if (is_macro && written.macros.size() < most_counts) written.macros.insert(value);
        }
    }
    return written;
}

const Written& numbers_of(const runtime::Form& form) {
    static auto& known = *new std::map<std::string, Written>;  // Static destructors may still launch.
    const auto [place, is_new] = known.try_emplace(form.manifest.checksum);
    if (is_new) place->second = numbers_in(form.source);
    return place->second;
}

void put_in_order(Biases& values) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

Biases products(const Biases& left, const Biases& right) {
    Biases all;
    all.reserve(left.size() * right.size());
    for (const std::uint64_t a : left) {
        const std::uint64_t largest_factor = largest_bias / a;
        for (const std::uint64_t b : right) {
            if (b <= largest_factor) all.push_back(a * b);
        }
    }
    put_in_order(all);
    return all;
}

}  // namespace

void add_counts(Counts& counts, std::span<const std::byte> bytes) {
    for (std::int32_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        if (word != 0 && counts.size() < most_counts) counts.insert(std::abs(std::int64_t{word}));
    }
}

Biases possible_biases(const runtime::RoutedKernel& kernel, const runtime::Geometry& geometry, void* const* parameters,
                       Counts others, bool with_literals) {
    Counts counts;
    for (std::size_t i = 0; i < kernel.info->parameters.size(); ++i) {
        const runtime::ParameterInfo& parameter = kernel.info->parameters[i];
        if (parameter.type == "ptr" || parameter.type == "f32" || parameter.type == "f64") continue;
        runtime::Bytes bytes(std::max(parameter.size, sizeof(std::int32_t)));
        std::memcpy(bytes.data(), parameters[i], parameter.size);
        add_counts(counts, bytes);
    }
    counts.merge(others);
    const Written& written = numbers_of(*kernel.form);
    counts.insert(written.macros.begin(), written.macros.end());

    Biases firsts;
    for (const std::uint64_t count : counts) {
        for (std::uint64_t first = count - std::min(count - 1, widest_halo); first <= count + widest_halo; ++first) {
            firsts.push_back(first);
        }
    }
    Biases strides(counts.begin(), counts.end());
    strides.push_back(1);
    if (counts.size() <= most_counts_in_triples) strides = products(strides, strides);
    for (std::size_t axis = 0; axis < geometry.grid.size(); ++axis) {
        strides.push_back(geometry.block[axis]);
        strides.push_back(std::uint64_t{geometry.grid[axis]} * geometry.block[axis]);
    }
    put_in_order(strides);
    Biases biases = products(firsts, strides);
    if (with_literals) {
        biases.insert(biases.end(), written.literals.begin(), written.literals.end());
        put_in_order(biases);
    }
    return biases;
}

std::size_t size_of_type(const runtime::Manifest& manifest, const std::string& type) {
    if (const format::TypeInfo* found = manifest.find_type(type)) return found->size;
    if (type == "ptr") return sizeof(std::uint64_t);
    std::size_t bits = 8;
    if (!type.empty()) std::from_chars(type.data() + 1, type.data() + type.size(), bits);
    return bits / 8;
}

}  // namespace cu2cl::interop
