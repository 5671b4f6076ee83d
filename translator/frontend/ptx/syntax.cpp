#include "frontend/ptx/syntax.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace cu2cl::frontend::ptx {
namespace {

/// On one line, without comments and the escapes of an asm statement.
std::string plain_text(std::string text) {
    for (std::size_t at = text.find('/'); at != std::string::npos; at = text.find('/', at)) {
        const bool is_block = text.compare(at, 2, "/*") == 0;
        require(is_block || text.compare(at, 2, "//") == 0);
        const std::size_t end = std::min(text.find(is_block ? "*/" : "\n", at + 2), text.size());
        text.replace(at, end - at + (is_block ? 2 : 0), " ");
    }
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\t' || c == '\r'; }, ' ');
    return replace_all(replace_all(std::move(text), "%=", ""), "%%", "%");
}

std::vector<Words> arguments_in(std::string_view text) {
    std::vector<Words> arguments;
    bool in_braces = false;
    for (const std::string& word : split(replace_all(std::string(text), " ", ""), ',')) {
        if (!in_braces) arguments.emplace_back();
        in_braces = (in_braces || word.starts_with('{')) && !word.ends_with('}');
        arguments.back().push_back(replace_all(replace_all(word, "{", ""), "}", ""));
    }
    return arguments;
}

/// Takes what comes before any of `ends` off the text.
std::string take_word(std::string_view& text, std::string_view ends) {
    const std::string_view word = text.substr(0, text.find_first_of(ends));
    text = trim(text.substr(word.size()));
    return std::string(word);
}

Statement statement_of(std::string_view text) {
    Statement statement;
    if (text.starts_with('@')) {
        text = trim(text.substr(1));
        statement.guard = take_word(text, " ");
    }
    if (text.starts_with(".reg")) {
        statement.kind = Statement::Kind::Registers;
        text = trim(text.substr(4));
    }
    statement.parts = split(take_word(text, " %[{"), '.');
    require(!statement.parts.empty());
    statement.arguments = arguments_in(text);
    return statement;
}

}  // namespace

std::vector<Statement> statements_in(std::string text) {
    using enum Statement::Kind;
    text = plain_text(std::move(text));
    std::vector<Statement> statements;
    for (std::string_view rest = trim(text); !rest.empty(); rest = trim(rest.substr(1))) {
        const std::size_t end = rest.find_first_of(":;");
        const bool is_label = end != std::string_view::npos && rest[end] == ':' && !rest.substr(end).starts_with("::");
        if (rest[0] == '{' || rest[0] == '}') {
            statements.push_back({rest[0] == '{' ? Open : Close});
        } else if (is_label) {
            statements.push_back({Label, {}, {std::string(trim(take_word(rest, ":")))}});
        } else if (rest[0] != ';') {
            require(rest.find(';') != std::string_view::npos);
            statements.push_back(statement_of(take_word(rest, ";")));
        }
    }
    return statements;
}

std::int64_t number(const std::string& word) {
    char* end = nullptr;
    const auto bits = static_cast<std::int64_t>(std::strtoull(word.c_str(), &end, 0));
    require(!word.empty() && (*end == '\0' || std::string_view(end) == "U"));
    return bits;
}

}  // namespace cu2cl::frontend::ptx
