// A file of OpenCL C as a list of its declarations and directives, each with the names that it declares.
#pragma once

#include "board/tokens.hpp"

namespace cu2cl::board {

struct Item {
    enum class Kind : std::uint8_t {
        definition,
        prototype,
        kernel,
        /// A #define or an #undef.
        macro,
        /// From #if to #endif.
        condition,
        /// A #pragma, or whatever else declares nothing.
        other,
    };

    Kind kind = Kind::other;
    /// The comments above it are those of its first token.
    Tokens tokens;
    /// The rest of its last line.
    std::string after;
    Names names;
    /// The positions of all the directives of each conditional that it stands in, or is a directive of.
    std::vector<std::size_t> conditions;

    /// It runs without a launch.
    bool is_autorun() const { return kind == Kind::kernel && has_word(tokens, "autorun"); }
};

struct Source {
    /// Throws UsageError, with `label` and the line, if brackets or conditionals do not pair.
    Source(std::string_view text, const std::string& label);

    /// The definition of that __kernel; null if there is none, or a macro makes it, or there are several.
    Item* find_kernel(const std::string& name);
    /// The positions of `roots` and of all that they need.
    std::set<std::size_t> needed_by(const std::set<std::size_t>& roots) const;
    std::set<std::size_t> declarations_of(const std::string& name) const;

    /// The comments that open it, which often hold a licence.
    std::string banner;
    std::vector<Item> items;

private:
    std::multimap<std::string, std::size_t> declarations_;
};

}  // namespace cu2cl::board
