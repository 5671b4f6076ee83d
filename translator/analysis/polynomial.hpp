// Integers as sums of products of unknowns, so that the difference of two indices can be looked at.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cu2cl::analysis {

class Polynomial {
public:
    using Unknown = int;
    /// In order. Empty for the constant term.
    using Product = std::vector<Unknown>;

    Polynomial() = default;
    explicit Polynomial(std::int64_t constant) { add({}, constant); }
    static Polynomial of(Unknown unknown);

    Polynomial operator+(const Polynomial& other) const;
    Polynomial operator-(const Polynomial& other) const { return *this + other * Polynomial(-1); }
    Polynomial operator*(const Polynomial& other) const;
    bool operator==(const Polynomial& other) const = default;

    const std::map<Product, std::int64_t>& terms() const { return terms_; }
    std::int64_t coefficient(const Product& product) const;
    std::optional<std::int64_t> constant() const;
    /// Equal polynomials have equal keys.
    std::string key() const;

    /// The terms for which `is_kept(product, coefficient)` holds.
    template <class IsKept>
    Polynomial filtered(const IsKept& is_kept) const {
        Polynomial kept = *this;
        std::erase_if(kept.terms_, [&](const auto& term) { return !is_kept(term.first, term.second); });
        return kept;
    }

private:
    void add(const Product& product, std::int64_t coefficient);

    /// No coefficient is zero.
    std::map<Product, std::int64_t> terms_;
};

}  // namespace cu2cl::analysis
