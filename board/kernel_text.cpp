#include "board/kernel_text.hpp"

#include <algorithm>

namespace cu2cl::board {
namespace {

constexpr std::size_t line_width = 120;

}  // namespace

std::optional<KernelText> KernelText::of(const Item& kernel, std::size_t count) {
    const TokenSpan tokens = kernel.tokens;
    const auto is_name = [&](const Token& token, const Token& next) {
        return kernel.names.contains(token.text) && next.is("(");
    };
    const auto open = static_cast<std::size_t>(std::ranges::adjacent_find(tokens, is_name) - tokens.begin()) + 1;
    if (open >= tokens.size()) return std::nullopt;
    const std::size_t close = partner(tokens, open);
    const TokenSpan list = tokens.subspan(open + 1, close - open - 1);
    if (!tokens[close + 1].is("{") || std::ranges::any_of(list, &Token::in_directive)) return std::nullopt;
    const TokenSpan head = tokens.first(open);
    const TokenSpan body = tokens.subspan(close + 2);
    KernelText parts{{head.begin(), head.end()}, split_at_commas(list), {body.begin(), body.end()}};
    parts.body.back().kind = Token::Kind::end;
    parts.body.back().text.clear();
    if (count == 0 && flat_text(list) == "void") parts.parameters.clear();
    if (parts.parameters.size() != count) return std::nullopt;
    return parts;
}

std::string KernelText::parameter_name(std::size_t index) const {
    const Tokens& parameter = parameters.at(index);
    std::string name;
    for (std::size_t at = 0; at < parameter.size(); ++at) {
        if (parameter[at].is("__attribute__") && at + 1 < parameter.size()) {
            at = partner(parameter, at + 1);
        } else if (parameter[at].is("[")) {
            break;
        } else if (parameter[at].is_word()) {
            name = parameter[at].text;
        }
    }
    return name;
}

std::string KernelText::text() const {
    std::string text = text_of(head) + "(";
    const auto column = [&] { return text.size() - (text.rfind('\n') + 1); };
    const std::string new_row = ",\n" + std::string(column(), ' ');
    for (const Tokens& parameter : parameters) {
        const std::string spelled = flat_text(parameter);
        if (&parameter != parameters.data()) text += column() + spelled.size() + 5 > line_width ? new_row : ", ";
        text += spelled;
    }
    return text + (parameters.empty() ? "void) {" : ") {") + text_of(body) + "}";
}

Tokens tokens_of(std::string_view text) {
    Tokens tokens = tokenize(text);
    tokens.pop_back();
    return tokens;
}

}  // namespace cu2cl::board
