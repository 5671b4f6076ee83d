#include "board/source.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/formatted.hpp"
#include "base/text.hpp"

namespace cu2cl::board {
namespace {

using Kind = Item::Kind;

struct Macro {
    bool takes_arguments = false;
    std::vector<Tokens> parameters;
    Tokens body;

    bool is_attribute() const { return body.empty() || body[0].is("__attribute__"); }
};

using Macros = std::map<std::string, Macro>;

Macro macro_of(TokenSpan directive) {
    Macro macro;
    std::size_t start = 3;
    if (directive.size() > start && directive[start].is("(") && directive[start].before.empty()) {
        const std::size_t close = std::min(partner(directive, start), directive.size() - 1);
        macro.takes_arguments = true;
        if (close > start) macro.parameters = split_at_commas(directive.subspan(start + 1, close - start - 1));
        start = close + 1;
    }
    macro.body.assign(directive.begin() + static_cast<std::ptrdiff_t>(start), directive.end());
    return macro;
}

std::string substituted(const Macro& macro, const std::vector<Tokens>& arguments) {
    std::string text;
    bool is_pasted = false;
    for (const Token& token : macro.body) {
        const bool was_pasted = std::exchange(is_pasted, token.is("##"));
        if (is_pasted) continue;
        const auto is_it = [&](const Tokens& parameter) { return has_word(parameter, token.text); };
        const auto index =
            static_cast<std::size_t>(std::ranges::find_if(macro.parameters, is_it) - macro.parameters.begin());
        text += was_pasted ? "" : " ";
        text += index < std::min(arguments.size(), macro.parameters.size()) ? flat_text(arguments[index]) : token.text;
    }
    return text;
}

/// Close enough to the preprocessor's to see the names that are declared.
std::string expanded(TokenSpan tokens, const Macros& macros, const Names& open = {}) {
    std::string text;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto found = open.contains(tokens[at].text) ? macros.end() : macros.find(tokens[at].text);
        const std::size_t close =
            at + 1 < tokens.size() && tokens[at + 1].is("(") ? partner(tokens, at + 1) : tokens.size();
        if (found == macros.end() || (found->second.takes_arguments && close == tokens.size())) {
            text += " " + tokens[at].text;
            continue;
        }
        std::vector<Tokens> arguments;
        if (found->second.takes_arguments) arguments = split_at_commas(tokens.subspan(at + 2, close - at - 2));
        if (found->second.takes_arguments) at = close;
        Names inner = open;
        inner.insert(found->first);
        text += expanded(tokenize(substituted(found->second, arguments)), macros, inner);
    }
    return text;
}

class Splitter {
public:
    Splitter(std::string_view text, const std::string& label) : tokens_(tokenize(text)), label_(label) {}

    std::vector<Item> split() {
        while (tokens_[at_].kind != Token::Kind::end) {
            start_ = at_;
            Item item = tokens_[at_].kind == Token::Kind::directive ? directive() : declaration();
            item.tokens.assign(tokens_.begin() + static_cast<std::ptrdiff_t>(start_),
                               tokens_.begin() + static_cast<std::ptrdiff_t>(at_));
            item.after = take_rest_of_line(tokens_[at_].before);
            items_.push_back(std::move(item));
        }
        group_conditions();
        return std::move(items_);
    }

private:
    [[noreturn]] void reject(const char* cause) const {
        const std::string before = text_of(TokenSpan(tokens_).first(std::min(at_ + 1, tokens_.size())));
        fail("{} cannot be divided into its kernels: {} at line {}", label_, cause,
             std::ranges::count(before, '\n') + lines_taken_ + 1);
    }

    std::string take_rest_of_line(std::string& space) {
        const std::string_view line = std::string_view(space).substr(0, space.find('\n'));
        if (line.size() == space.size() || line.find("/*") != std::string_view::npos || trim(line).ends_with('\\'))
            return {};
        std::string rest(trim(line).empty() ? "" : line);
        space.erase(0, line.size() + 1);
        ++lines_taken_;
        return rest;
    }

    static std::string_view command_of(TokenSpan tokens, std::size_t at) {
        return at + 1 < tokens.size() && tokens[at + 1].in_directive ? std::string_view(tokens[at + 1].text) : "";
    }

    Item directive() {
        const std::string_view command = command_of(tokens_, at_);
        at_ = directive_end(tokens_, at_);
        const TokenSpan line = TokenSpan(tokens_).subspan(start_, at_ - start_);
        Item item;
        if (command.starts_with("if") || command.starts_with("el") || command == "endif") item.kind = Kind::condition;
        if ((command == "define" || command == "undef") && line.size() > 2) {
            item.kind = Kind::macro;
            item.names = {line[2].text};
            if (command == "define") macros_[line[2].text] = macro_of(line);
        }
        return item;
    }

    void skip_brackets() {
        const std::size_t close = partner(tokens_, at_);
        if (close == tokens_.size()) reject("a bracket is not closed");
        at_ = close + 1;
    }

    const Macro* macro_here() const {
        const auto found = macros_.find(tokens_[at_].text);
        return found != macros_.end() && (!found->second.takes_arguments || tokens_[at_ + 1].is("(")) ? &found->second
                                                                                                      : nullptr;
    }

    /// Nothing unless a macro stands here that makes whole declarations.
    std::optional<Item> invocation() {
        const Macro* macro = macro_here();
        if (macro == nullptr) return std::nullopt;
        const std::size_t end = (macro->takes_arguments ? partner(tokens_, at_ + 1) : at_) + 1;
        if (end > tokens_.size()) reject("a bracket is not closed");
        const std::string text = expanded(TokenSpan(tokens_).subspan(at_, end - at_), macros_);
        if (!trim(text).ends_with('}') && !trim(text).ends_with(';')) return std::nullopt;
        at_ = end;
        Item item;
        for (Item& made : Splitter(text, label_).split()) {
            if (made.names.empty()) continue;
            if (item.kind == Kind::other || item.kind == Kind::prototype || made.kind == Kind::kernel)
                item.kind = made.kind;
            item.names.merge(made.names);
        }
        return item;
    }

    /// A conditional round a declaration's first words, such as its attributes, is a part of it.
    void skip_directive(int& open_conditions) {
        const std::string_view command = command_of(tokens_, at_);
        if (open_conditions == 0 && (command.starts_with("el") || command == "endif")) {
            if (items_.empty() || items_.back().kind != Kind::condition ||
                !command_of(items_.back().tokens, 0).starts_with("if"))
                reject("a conditional ends inside a declaration");
            tokens_[start_].before.insert(0, items_.back().after + "\n");
            --lines_taken_;
            start_ -= items_.back().tokens.size();
            items_.pop_back();
            ++open_conditions;
        }
        open_conditions += static_cast<int>(command.starts_with("if")) - static_cast<int>(command == "endif");
        at_ = directive_end(tokens_, at_);
    }

    /// The positions of its outermost tokens, without attributes. A bracket stands for all that it holds.
    std::vector<std::size_t> outline() {
        std::vector<std::size_t> outer;
        bool has_value = false;
        for (int open_conditions = 0;;) {
            const Token& token = tokens_[at_];
            if (token.kind == Token::Kind::end || token.closes()) reject("a declaration does not end");
            if (token.kind == Token::Kind::directive) {
                skip_directive(open_conditions);
                continue;
            }
            const Macro* macro = macro_here();
            if (token.is("__attribute__") || (macro != nullptr && macro->is_attribute())) {
                ++at_;
                if (macro == nullptr || macro->takes_arguments) skip_brackets();
                continue;
            }
            has_value = has_value || token.is("=");
            const bool is_body = token.is("{") && !has_value && !outer.empty() &&
                                 (tokens_[outer.back()].is("(") || tokens_[outer.back()].is("["));
            outer.push_back(at_);
            token.opens() ? skip_brackets() : static_cast<void>(++at_);
            if (is_body || token.is(";")) return outer;
        }
    }

    TokenSpan inside(std::size_t open) const {
        return TokenSpan(tokens_).subspan(open + 1, partner(tokens_, open) - open - 1);
    }

    /// Of `(*name)[3]`, and of a function that returns such a pointer.
    std::string name_in_brackets(std::size_t open) const {
        std::size_t at = open + 1;
        while (!tokens_[at + 1].opens() && !tokens_[at + 1].closes()) ++at;
        return tokens_[at].text;
    }

    Item declaration() {
        if (std::optional<Item> made = invocation()) return std::move(*made);
        const std::vector<std::size_t> outer = outline();
        Item item;
        bool is_function = false;
        bool is_kernel = false;
        bool is_enum = false;
        bool in_value = false;
        for (std::size_t i = 0; i + 1 < outer.size() && !is_function; ++i) {
            const Token& token = tokens_[outer[i]];
            const Token& next = tokens_[outer[i + 1]];
            in_value = token.is("=") || (in_value && !token.is(","));
            if (in_value) continue;
            is_kernel = is_kernel || token.is("__kernel") || token.is("kernel");
            is_enum = is_enum || token.is("enum");
            if (token.is("{") && is_enum) {
                for (const Tokens& enumerator : split_at_commas(inside(outer[i]))) {
                    if (!enumerator.empty()) item.names.insert(enumerator[0].text);
                }
            }
            if (token.is("(") && tokens_[outer[i] + 1].is("*")) item.names.insert(name_in_brackets(outer[i]));
            if (!token.is_word() || token.is("struct") || token.is("union") || token.is("enum")) continue;
            is_function = next.is("(") && !tokens_[outer[i + 1] + 1].is("*");
            if (is_function || next.is(";") || next.is(",") || next.is("=") || next.is("[") || next.is("{"))
                item.names.insert(token.text);
        }
        const bool has_body = tokens_[outer.back()].is("{");
        if (!item.names.empty())
            item.kind = is_function && !has_body ? Kind::prototype : is_kernel ? Kind::kernel : Kind::definition;
        return item;
    }

    void group_conditions() {
        // The directives so far of each conditional that is open.
        std::vector<std::vector<std::size_t>> open;
        for (std::size_t index = 0; index < items_.size(); ++index) {
            if (items_[index].kind != Kind::condition) continue;
            const std::string_view command = command_of(items_[index].tokens, 0);
            if (command.starts_with("if")) open.emplace_back();
            if (open.empty()) reject("an #else or an #endif has no #if");
            open.back().push_back(index);
            if (command != "endif") continue;
            for (std::size_t member = open.back().front(); member <= index; ++member) {
                std::vector<std::size_t>& conditions = items_[member].conditions;
                conditions.insert(conditions.end(), open.back().begin(), open.back().end());
            }
            open.pop_back();
        }
        if (!open.empty()) reject("an #if has no #endif");
    }

    Tokens tokens_;
    const std::string& label_;
    Macros macros_;
    std::vector<Item> items_;
    std::size_t start_ = 0;
    std::size_t at_ = 0;
    long lines_taken_ = 0;
};

}  // namespace

Source::Source(std::string_view text, const std::string& label)
    : items(Splitter(replace_all(std::string(text), "\r\n", "\n"), label).split()) {
    for (std::size_t index = 0; index < items.size(); ++index) {
        for (const std::string& name : items[index].names) declarations_.emplace(name, index);
    }
    if (items.empty()) return;
    std::string& opening = items[0].tokens[0].before;
    const std::size_t gap = opening.rfind("\n\n");
    if (gap == std::string::npos || opening.find("*/", gap) != std::string::npos) return;
    banner = trim(opening.substr(0, gap));
    opening.erase(0, gap + 1);
}

std::set<std::size_t> Source::declarations_of(const std::string& name) const {
    std::set<std::size_t> found;
    for (auto [at, end] = declarations_.equal_range(name); at != end; ++at) found.insert(at->second);
    return found;
}

Item* Source::find_kernel(const std::string& name) {
    const std::set<std::size_t> found = declarations_of(name);
    if (found.size() != 1) return nullptr;
    Item& item = items[*found.begin()];
    return item.kind == Kind::kernel && item.tokens.back().is("}") ? &item : nullptr;
}

std::set<std::size_t> Source::needed_by(const std::set<std::size_t>& roots) const {
    std::set<std::size_t> needed = roots;
    std::vector<std::size_t> pending(roots.begin(), roots.end());
    const auto need = [&](std::size_t index) {
        if (needed.insert(index).second) pending.push_back(index);
    };
    while (!pending.empty()) {
        const Item& item = items[pending.back()];
        pending.pop_back();
        std::ranges::for_each(item.conditions, need);
        for (const std::string& name : item.names) std::ranges::for_each(declarations_of(name), need);
        for (const std::string& word : words_of(item.tokens)) {
            for (const std::size_t index : declarations_of(word)) {
                // A variable may have the name of a kernel, which is then not needed.
                if (items[index].kind != Kind::kernel || calls(item.tokens, word)) need(index);
            }
        }
        // A macro may paste any name together that begins or ends with one of its pieces.
        for (std::size_t at = 1; at + 1 < item.tokens.size(); ++at) {
            if (!item.tokens[at].is("##")) continue;
            for (const auto& [name, index] : declarations_) {
                const bool fits =
                    name.starts_with(item.tokens[at - 1].text) || name.ends_with(item.tokens[at + 1].text);
                if (fits && items[index].kind != Kind::kernel) need(index);
            }
        }
    }
    return needed;
}

}  // namespace cu2cl::board
