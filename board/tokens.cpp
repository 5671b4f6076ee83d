#include "board/tokens.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cu2cl::board {
namespace {

using Kind = Token::Kind;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_name_character(char c) { return is_word_character(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80; }

class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    Token next() {
        Token token;
        while (const std::size_t length = space_length()) token.before += take(length);
        if (rest_.empty()) return token;
        if (rest_[0] == '#' && at_line_start_) {
            in_directive_ = true;
            token.kind = Kind::directive;
            token.text = take(1);
        } else if (const std::size_t length = literal_length()) {
            token.kind = Kind::literal;
            token.text = take(length);
        } else if (is_name_character(rest_[0])) {
            token.kind = Kind::word;
            token.text = take(std::ranges::find_if_not(rest_, is_name_character) - rest_.begin());
        } else {
            token.kind = Kind::sign;
            token.text = take(rest_.starts_with("->") || rest_.starts_with("##") || rest_.starts_with("==") ? 2 : 1);
        }
        token.in_directive = in_directive_;
        at_line_start_ = false;
        return token;
    }

private:
    std::string_view take(std::size_t length) {
        const std::string_view piece = rest_.substr(0, length);
        rest_.remove_prefix(piece.size());
        return piece;
    }

    std::size_t splice_length(std::size_t at) const {
        const std::string_view there = rest_.substr(at);
        return there.starts_with("\\\n") ? 2 : there.starts_with("\\\r\n") ? 3 : 0;
    }

    std::size_t space_length() {
        if (rest_.empty()) return 0;
        if (rest_.starts_with("/*")) return std::min(rest_.find("*/", 2), rest_.size()) + 2;
        if (rest_.starts_with("//")) {
            std::size_t end = 0;
            while (end < rest_.size() && rest_[end] != '\n') end += std::max<std::size_t>(splice_length(end), 1);
            return end;
        }
        if (rest_[0] == '\n') {
            at_line_start_ = true;
            in_directive_ = false;
        }
        return std::string_view(" \t\r\n\f\v").find(rest_[0]) != std::string_view::npos ? 1 : splice_length(0);
    }

    std::size_t literal_length() const {
        std::size_t end = 1;
        if (rest_[0] == '"' || rest_[0] == '\'') {
            while (end < rest_.size() && rest_[end] != rest_[0] && rest_[end] != '\n')
                end += rest_[end] == '\\' ? 2 : 1;
            return end < rest_.size() && rest_[end] == rest_[0] ? end + 1 : end;
        }
        if (!is_digit(rest_[0]) && !(rest_[0] == '.' && rest_.size() > 1 && is_digit(rest_[1]))) return 0;
        while (end < rest_.size() && (is_word_character(rest_[end]) || rest_[end] == '.')) ++end;
        return end;
    }

    std::string_view rest_;
    bool at_line_start_ = true;
    bool in_directive_ = false;
};

bool opens_record(TokenSpan tokens, std::size_t brace) {
    for (std::size_t at = brace; at-- > 0;) {
        if (tokens[at].is("struct") || tokens[at].is("union")) return true;
        if (tokens[at].is(")")) {
            at = partner(tokens, at);
            if (at == 0 || at == tokens.size() || !tokens[at - 1].is("__attribute__")) return false;
        } else if (!tokens[at].is_word()) {
            return false;
        }
    }
    return false;
}

bool ends_declarator(const Token& token) {
    return token.is(";") || token.is(",") || token.is("[") || token.is(":") || token.is("__attribute__");
}

}  // namespace

Tokens tokenize(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    Scanner scanner(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
    Tokens tokens;
    while (tokens.emplace_back(scanner.next()).kind != Kind::end) {
    }
    return tokens;
}

std::string text_of(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens) text.append(token.before).append(token.text);
    return text;
}

std::string flat_text(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens) text.append(text.empty() || token.before.empty() ? "" : " ").append(token.text);
    return text;
}

Names words_of(TokenSpan tokens) {
    Names words;
    for (const Token& token : tokens) {
        if (token.is_word()) words.insert(token.text);
    }
    return words;
}

bool has_word(TokenSpan tokens, std::string_view word) {
    return std::ranges::find(tokens, word, &Token::text) != tokens.end();
}

bool calls(TokenSpan tokens, const std::string& name) {
    const auto is_call = [&](const Token& token, const Token& next) { return token.is(name) && next.is("("); };
    return std::ranges::adjacent_find(tokens, is_call) != tokens.end();
}

std::size_t partner(TokenSpan tokens, std::size_t at) {
    const bool forwards = tokens[at].opens();
    const bool in_directive = tokens[at].in_directive;
    for (int depth = 0; at < tokens.size(); forwards ? ++at : --at) {
        if (tokens[at].in_directive != in_directive) continue;
        depth += static_cast<int>(tokens[at].opens()) - static_cast<int>(tokens[at].closes());
        if (depth == 0) return at;
    }
    return tokens.size();
}

std::size_t directive_end(TokenSpan tokens, std::size_t at) {
    ++at;
    while (at < tokens.size() && tokens[at].in_directive && tokens[at].kind != Kind::directive) ++at;
    return at;
}

std::vector<Tokens> split_at_commas(TokenSpan tokens) {
    std::vector<Tokens> parts(tokens.empty() ? 0 : 1);
    int depth = 0;
    for (const Token& token : tokens) {
        depth += static_cast<int>(token.opens()) - static_cast<int>(token.closes());
        if (depth == 0 && token.is(",")) {
            parts.emplace_back();
        } else {
            parts.back().push_back(token);
        }
    }
    return parts;
}

void rename(Tokens& tokens, const Renames& renames) {
    // For each open bracket, whether it is that of a struct's members.
    std::vector<bool> brackets;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        Token& token = tokens[at];
        if (token.opens()) brackets.push_back(token.is("{") && opens_record(tokens, at));
        if (token.closes() && !brackets.empty()) brackets.pop_back();
        const auto found = token.is_word() ? renames.find(token.text) : renames.end();
        if (found == renames.end() || (at > 0 && (tokens[at - 1].is(".") || tokens[at - 1].is("->")))) continue;
        const bool declares_member =
            !brackets.empty() && brackets.back() && at + 1 < tokens.size() && ends_declarator(tokens[at + 1]);
        if (!declares_member) token.text = found->second;
    }
}

std::string fresh_name(const std::string& wanted, Names& taken) {
    std::string name = wanted;
    for (int number = 2; !taken.insert(name).second; ++number) name = wanted + "_" + std::to_string(number);
    return name;
}

}  // namespace cu2cl::board
