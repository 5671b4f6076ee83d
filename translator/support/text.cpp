#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdint>

namespace cu2cl {

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        if (end > 0) pieces.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string out;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data()) out += separator;
        out += piece;
    }
    return out;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::vector<std::string> words_in(std::string_view text) {
    std::string spaced(text);
    std::replace_if(spaced.begin(), spaced.end(), [](char c) { return !is_word_character(c); }, ' ');
    return split(spaced);
}

std::string string_literal(std::string_view bytes) {
    std::string out = "\"";
    for (const char c : bytes) {
        const auto code = static_cast<unsigned char>(c);
        if (c == '\n') {
            out += "\\n";
        } else if (c == '\t') {
            out += "\\t";
        } else if (c == '"' || c == '\\' || (c == '?' && out.back() == '?')) {  // `??` starts a trigraph in C99
            out += {'\\', c};
        } else if (code < 0x20 || code >= 0x7F) {
            out += fmt::format("\\{:03o}", code);
        } else {
            out += c;
        }
    }
    return out + '"';
}

std::string checksum(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

}  // namespace cu2cl
