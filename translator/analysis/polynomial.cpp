#include "analysis/polynomial.hpp"

#include <algorithm>
#include <iterator>

namespace cu2cl::analysis {

Polynomial Polynomial::of(Unknown unknown) {
    Polynomial single;
    single.add({unknown}, 1);
    return single;
}

/// In 32 bits, as most indices are. That also keeps products in range.
void Polynomial::add(const Product& product, std::int64_t coefficient) {
    const auto sum = static_cast<std::int32_t>(terms_[product] + coefficient);
    terms_[product] = sum;
    if (sum == 0) terms_.erase(product);
}

Polynomial Polynomial::operator+(const Polynomial& other) const {
    Polynomial sum = *this;
    for (const auto& [product, coefficient] : other.terms_) sum.add(product, coefficient);
    return sum;
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
    Polynomial result;
    for (const auto& [left, first] : terms_) {
        for (const auto& [right, second] : other.terms_) {
            Product both;
            std::ranges::merge(left, right, std::back_inserter(both));
            result.add(both, first * second);
        }
    }
    return result;
}

std::int64_t Polynomial::coefficient(const Product& product) const {
    const auto found = terms_.find(product);
    return found == terms_.end() ? 0 : found->second;
}

std::optional<std::int64_t> Polynomial::constant() const {
    const bool has_unknowns = !terms_.empty() && !terms_.rbegin()->first.empty();
    return has_unknowns ? std::nullopt : std::optional(coefficient({}));
}

std::string Polynomial::key() const {
    std::string text;
    for (const auto& [product, coefficient] : terms_) {
        text += '+' + std::to_string(coefficient);
        for (const Unknown unknown : product) text += '*' + std::to_string(unknown);
    }
    return text;
}

}  // namespace cu2cl::analysis
