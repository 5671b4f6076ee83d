// OpenCL C as tokens that keep its layout. A board's host has no Clang, and an edited file must stay as it was written.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cl::board {

struct Token {
    enum class Kind : std::uint8_t { word, literal, sign, directive, end };

    Kind kind = Kind::end;
    /// The space and comments before it.
    std::string before;
    /// Of a directive, only the `#`; the rest of its line follows.
    std::string text;
    bool in_directive = false;

    bool is(std::string_view other) const { return text == other; }
    bool is_word() const { return kind == Kind::word; }
    bool opens() const { return is("(") || is("[") || is("{"); }
    bool closes() const { return is(")") || is("]") || is("}"); }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;
using Names = std::set<std::string>;
using Renames = std::map<std::string, std::string>;

/// The last is of the kind `end`, and holds what follows the others.
Tokens tokenize(std::string_view text);

std::string text_of(TokenSpan tokens);
/// On one line, without comments.
std::string flat_text(TokenSpan tokens);
Names words_of(TokenSpan tokens);
bool has_word(TokenSpan tokens, std::string_view word);
bool calls(TokenSpan tokens, const std::string& name);

/// The position of the bracket that pairs with the one at `at`, in either direction; `tokens.size()` if there is none.
std::size_t partner(TokenSpan tokens, std::size_t at);
/// The position after the directive that begins at `at`.
std::size_t directive_end(TokenSpan tokens, std::size_t at);
/// Splits at the commas outside brackets.
std::vector<Tokens> split_at_commas(TokenSpan tokens);

/// Members keep their names.
void rename(Tokens& tokens, const Renames& renames);
/// `wanted`, or else that with the first number that makes it new. It is added to `taken`.
std::string fresh_name(const std::string& wanted, Names& taken);

}  // namespace cu2cl::board
