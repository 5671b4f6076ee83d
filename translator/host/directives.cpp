#include "host/directives.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cu2cl::host {
namespace {

using frontend::Directive;
using frontend::Span;

bool has_lasting_effect(const Directive& directive, const frontend::FileSites& file, const frontend::HostSites& all) {
    const std::string name = directive.name();
    if (name == "pragma") {
        static const std::vector<std::string> lasting = split("pack push_macro pop_macro");
        return directive.tokens.size() > 1 && (std::ranges::count(lasting, directive.tokens[1]) > 0 ||
                                               (directive.tokens.size() > 2 && directive.tokens[2] == "diagnostic"));
    }
    if (name != "include") return name == "define" || name == "undef";
    // Statements cannot stay without their function.
    const auto include = file.includes.lower_bound(directive.span.begin);
    if (include == file.includes.end() || !directive.span.contains(include->first)) return false;
    const auto header = all.files.find(include->second.project_path);
    return header != all.files.end() && !header->second.has_code;
}

/// The parts in `span` of conditionals that begin or end outside it. Both ends of the span are in branches that are
/// taken, so these hold only directives and branches that are not.
std::vector<Span> unmatched_parts(const std::vector<const Directive*>& directives, Span span) {
    std::vector<Span> parts;
    std::vector<Span> open;
    const Directive* leaving = nullptr;
    for (const Directive* directive : directives) {
        if (directive->opens()) {
            open.push_back(directive->span);
        } else if (!directive->is_conditional()) {
            continue;
        } else if (!open.empty()) {
            open.back().end = directive->span.end;
            if (directive->name() == "endif") open.pop_back();
        } else if (directive->name() == "endif") {
            parts.push_back({(leaving ? leaving : directive)->span.begin, directive->span.end});
            leaving = nullptr;
        } else if (!leaving) {
            leaving = directive;
        }
    }
    if (leaving) parts.push_back({leaving->span.begin, span.end});
    parts.insert(parts.end(), open.begin(), open.end());
    return parts;
}

}  // namespace

std::vector<Edit> sparing_directives(const Edit& edit, const frontend::FileSites& file,
                                     const frontend::HostSites& all) {
    std::vector<const Directive*> inside;
    const auto begin_of = [](const Directive& directive) { return directive.span.begin; };
    for (auto directive = std::ranges::lower_bound(file.directives, edit.span.begin, {}, begin_of);
         directive != file.directives.end() && directive->span.end <= edit.span.end; ++directive)
        inside.push_back(&*directive);

    std::vector<Span> spared = unmatched_parts(inside, edit.span);
    const auto lasts = [&](const Directive* directive) { return has_lasting_effect(*directive, file, all); };
    const bool has_lasting = std::ranges::any_of(inside, lasts);
    for (const Directive* directive : inside) {
        if (lasts(directive) || (has_lasting && directive->is_conditional())) spared.push_back(directive->span);
    }
    if (spared.empty()) return {edit};

    std::ranges::sort(spared, {}, &Span::begin);
    std::vector<Edit> pieces{{{edit.span.begin, spared[0].begin}, edit.replacement + "\n"}};
    unsigned done = spared[0].end;
    for (const Span span : spared) {
        if (span.begin > done) pieces.push_back({{done, span.begin}, {}});
        done = std::max(done, span.end);
    }
    if (done < edit.span.end) pieces.push_back({{done, edit.span.end}, {}});
    return pieces;
}

}  // namespace cu2cl::host
