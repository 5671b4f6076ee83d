// The definition of one kernel, in the parts that an image changes.
#pragma once

#include <optional>

#include "board/source.hpp"

namespace cu2cl::board {

struct KernelText {
    /// Nothing if a directive stands among its parameters, or they are not `count`.
    static std::optional<KernelText> of(const Item& kernel, std::size_t count);

    std::string parameter_name(std::size_t index) const;
    /// With the parameters in rows again.
    std::string text() const;

    /// Its comments, its attributes and all else up to its name, with that.
    Tokens head;
    std::vector<Tokens> parameters;
    /// Between its braces, and then a token that holds the space before the last.
    Tokens body;
};

/// tokenize(), without the token for the end.
Tokens tokens_of(std::string_view text);

}  // namespace cu2cl::board
