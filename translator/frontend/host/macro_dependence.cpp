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

/// For each conditional that is open, the conditions of its branches so far.
class OpenConditions {
public:
    void pass(const Directive& directive) {
        if (directive.opens()) open_.emplace_back();
        if (open_.empty() || !directive.is_conditional()) return;
        if (directive.name() == "endif") return open_.pop_back();
        open_.back().push_back(condition_of(directive));
    }

    void add_to(std::set<Tokens>& conditions) const {
        for (const std::vector<Tokens>& branches : open_) conditions.insert(branches.begin(), branches.end());
    }

    std::size_t depth() const { return open_.size(); }

private:
    std::vector<std::vector<Tokens>> open_;
};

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
    OpenConditions open;
    auto token = raw.code.begin();
    const auto read_code_before = [&](std::size_t end) {
        bool counts = false;
        for (; token != raw.code.end() && token->begin < end; ++token) {
            std::string word = file.file->text.substr(token->begin, token->end - token->begin);
            if (is_host_only[token->begin] || word == ";") continue;
            counts = true;
            code_.words.insert(std::move(word));
        }
        if (counts) open.add_to(code_.conditions);
    };
    for (const Directive& directive : raw.directives) {
        read_code_before(directive.span.begin);
        const Tokens& tokens = directive.tokens;
        const std::string name = directive.name();
        open.pass(directive);
        if (tokens.size() > 1 && (name == "define" || name == "undef")) {
            Needs& needs = definitions_[tokens[1]];
            needs.words.insert(tokens.begin() + 2, tokens.end());
            open.add_to(needs.conditions);
            if (name == "define" && open.depth() <= (is_guarded ? 1 : 0)) settled_.insert(tokens[1]);
        } else if (tokens.size() > 1 && (name == "include" ? tokens[1] != "<" : tokens[1] == "pack")) {
            code_.words.insert(tokens.begin() + 1, tokens.end());
            open.add_to(code_.conditions);
        }
    }
    read_code_before(file.file->text.size());
}

void MacroDependence::read_library(const std::string& path, const std::string& text, const std::vector<Part>& parts) {
    const RawText raw = read_raw_text(text);
    OpenConditions open;
    const auto add_place = [&](const std::string& name) -> Needs& {
        for (Needs* needs : {&to_exist_[name], &of_libraries_[name]}) {
            needs->words.insert(path);
            open.add_to(needs->conditions);
        }
        return of_libraries_[name];
    };
    std::vector<Part> sorted = parts;
    std::ranges::sort(sorted, {}, [](const Part& part) { return part.span.begin; });
    auto part = sorted.begin();
    const auto read_parts_before = [&](std::size_t end) {
        for (; part != sorted.end() && part->span.begin < end; ++part) {
            Needs& needs = add_place(part->name);
            for (auto token = std::ranges::lower_bound(raw.code, part->span.begin, {}, &Span::begin);
                 token != raw.code.end() && token->begin < part->span.end; ++token)
                needs.words.insert(text.substr(token->begin, token->end - token->begin));
            const auto begin_of = [](const Directive& directive) { return directive.span.begin; };
            for (auto inner = std::ranges::lower_bound(raw.directives, part->span.begin, {}, begin_of);
                 inner != raw.directives.end() && inner->span.begin < part->span.end; ++inner) {
                if (inner->is_conditional()) needs.conditions.insert(condition_of(*inner));
            }
        }
    };
    for (const Directive& directive : raw.directives) {
        read_parts_before(directive.span.begin);
        open.pass(directive);
        const Tokens& tokens = directive.tokens;
        if (tokens.size() > 1 && (directive.name() == "define" || directive.name() == "undef"))
            add_place(tokens[1]).words.insert(tokens.begin() + 2, tokens.end());
    }
    read_parts_before(text.size());
}

MacroDependence::Needs MacroDependence::closure_of(const Needs& start) const {
    Needs all;
    std::set<std::string> followed;
    std::vector<const Needs*> pending{&start};
    const auto follow = [&](const std::string& word) {
        if (!followed.insert(word).second) return;
        for (const auto* known : {&definitions_, &of_libraries_}) {
            if (const auto found = known->find(word); found != known->end()) pending.push_back(&found->second);
        }
    };
    while (!pending.empty()) {
        const Needs& needs = *pending.back();
        pending.pop_back();
        all.words.insert(needs.words.begin(), needs.words.end());
        std::ranges::for_each(needs.words, follow);
        for (const Tokens& condition : needs.conditions) {
            if (condition.empty()) continue;
            all.conditions.insert(condition);
            std::ranges::for_each(condition, follow);
        }
    }
    return all;
}

bool MacroDependence::exists_by_cuda(const std::string& name) const {
    const auto found = to_exist_.find(name);
    if (found == to_exist_.end()) return false;
    const auto is_nvccs = [](const std::string& word) {
        return word.starts_with("__CUDA") || word.starts_with("__NVCC");
    };
    const Needs needs = closure_of(found->second);
    return std::ranges::any_of(needs.words, is_nvccs) ||
           std::ranges::any_of(needs.conditions,
                               [&](const Tokens& condition) { return std::ranges::any_of(condition, is_nvccs); });
}

MacroUses MacroDependence::uses() const {
    Needs needs = closure_of(code_);
    MacroUses uses;
    uses.words = std::move(needs.words);
    uses.conditions = std::move(needs.conditions);
    for (const auto& [name, definition] : definitions_) uses.defined_by_program.insert(name);
    uses.not_of_the_build = settled_;
    return uses;
}

}  // namespace cu2cl::frontend
