#include "frontend/host/macro_dependence.hpp"

#include <algorithm>
#include <cctype>

namespace cu2cl::frontend {
namespace {

using Tokens = std::vector<std::string>;

/// As `#if` would spell it; empty for `#else`.
Tokens condition_of(const Directive& directive) {
    const std::string name = directive.name();
    Tokens condition(directive.tokens.begin() + 1, directive.tokens.end());
    if (name == "else" || condition.empty()) return {};
    if (name.ends_with("def")) return {"defined", "(", condition[0], ")"};
    return condition;
}

bool is_include_guard(const RawText& raw) {
    if (raw.directives.size() < 3 || raw.directives.back().name() != "endif") return false;
    const bool is_pragma_first = raw.directives[0].name() == "pragma";
    const Directive& test = raw.directives[is_pragma_first ? 1 : 0];
    const Tokens& definition = raw.directives[is_pragma_first ? 2 : 1].tokens;
    return test.opens() && definition.size() == 2 && definition[0] == "define" &&
           std::ranges::count(test.tokens, definition[1]) > 0 &&
           (raw.code.empty() ||
            (test.span.end <= raw.code.front().begin && raw.code.back().end <= raw.directives.back().span.begin));
}

std::vector<bool> host_only_bytes(const FileSites& file) {
    std::vector<bool> bytes(file.file->text.size());
    const auto mark = [&](Span span, bool value) {
        std::fill(bytes.begin() + span.begin, bytes.begin() + span.end, value);
    };
    for (const Span span : file.host_only) {
        // A lambda for the device can use all that its function declares.
        const auto lambda = file.lambdas.lower_bound(span.begin);
        if (lambda == file.lambdas.end() || !span.contains(lambda->first)) mark(span, true);
    }
    for (const auto& [offset, launch] : file.launches) {
        // Its template arguments say which kernels there are.
        if (launch.open.file == launch.callee.file && offset < launch.open.offset)
            mark({offset, launch.open.offset}, false);
    }
    return bytes;
}

}  // namespace

bool is_identifier(const std::string& token) {
    return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) == 0 &&
           std::ranges::all_of(token, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

void MacroDependence::read(const FileSites& file, const RawText& raw) {
    const bool is_guarded = is_include_guard(raw);
    const std::vector<bool> is_host_only = host_only_bytes(file);
    // For each conditional that is open, the conditions of its branches so far.
    std::vector<std::vector<Tokens>> open;
    const auto add_conditions = [&](Needs& needs) {
        for (const std::vector<Tokens>& branches : open) needs.conditions.insert(branches.begin(), branches.end());
    };
    auto token = raw.code.begin();
    const auto read_code_before = [&](std::size_t end) {
        bool counts = false;
        for (; token != raw.code.end() && token->begin < end; ++token) {
            std::string word = file.file->text.substr(token->begin, token->end - token->begin);
            if (is_host_only[token->begin] || word == ";") continue;
            counts = true;
            code_.words.insert(std::move(word));
        }
        if (counts) add_conditions(code_);
    };
    for (const Directive& directive : raw.directives) {
        read_code_before(directive.span.begin);
        const Tokens& tokens = directive.tokens;
        const std::string name = directive.name();
        if (directive.opens()) open.emplace_back();
        if (name == "endif") {
            if (!open.empty()) open.pop_back();
        } else if (directive.is_conditional()) {
            if (!open.empty()) open.back().push_back(condition_of(directive));
        } else if (tokens.size() > 1 && (name == "define" || name == "undef")) {
            Needs& needs = definitions_[tokens[1]];
            needs.words.insert(tokens.begin() + 2, tokens.end());
            add_conditions(needs);
            if (name == "define" && open.size() <= (is_guarded ? 1 : 0)) settled_.insert(tokens[1]);
        } else if (tokens.size() > 1 && (name == "include" ? tokens[1] != "<" : tokens[1] == "pack")) {
            code_.words.insert(tokens.begin() + 1, tokens.end());
            add_conditions(code_);
        }
    }
    read_code_before(file.file->text.size());
}

MacroUses MacroDependence::uses() const {
    MacroUses uses;
    std::set<std::string> followed;
    std::vector<const Needs*> pending{&code_};
    const auto follow = [&](const std::string& word) {
        const auto definition = definitions_.find(word);
        if (definition != definitions_.end() && followed.insert(word).second) pending.push_back(&definition->second);
    };
    while (!pending.empty()) {
        const Needs& needs = *pending.back();
        pending.pop_back();
        uses.words.insert(needs.words.begin(), needs.words.end());
        std::ranges::for_each(needs.words, follow);
        for (const Tokens& condition : needs.conditions) {
            if (condition.empty()) continue;
            uses.conditions.insert(condition);
            std::ranges::for_each(condition, follow);
        }
    }
    for (const auto& [name, needs] : definitions_) uses.defined_by_program.insert(name);
    uses.not_of_the_build = settled_;
    return uses;
}

}  // namespace cu2cl::frontend
