#include "ir/builtins/support.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "ir/builtins/table.hpp"

namespace cu2cl::builtins {

/// All the .cl files, which the build joins into one string.
extern const char* const support_source;

namespace {

using Library = std::map<std::string, ir::Snippet, std::less<>>;

ir::TypeRef type_named(const std::string& name) {
    for (int i = 0; i <= static_cast<int>(ir::Scalar::Double); ++i) {
        const auto scalar = static_cast<ir::Scalar>(i);
        for (const ir::TypeRef& type : {ir::scalar_type(scalar), vector_type(scalar, 2), vector_type(scalar, 4)}) {
            if (ir::word_for(*type) == name) return type;
        }
    }
    throw InternalError("support code names the unknown type " + name);
}

void add_instances(Library& library, const std::string& heading, const std::string& text) {
    const std::vector<std::string> words = split(heading);
    std::vector<ir::Snippet> instances{{words.at(0), text}};
    static const std::map<std::string, bool CodeTraits::*> traits{{"+loop", &CodeTraits::has_loop},
                                                                  {"+thread", &CodeTraits::names_thread},
                                                                  {"+doubles", &CodeTraits::uses_doubles},
                                                                  {"+int64_atomics", &CodeTraits::uses_int64_atomics}};
    for (std::size_t i = 1; i < words.size(); ++i) {
        if (words[i].starts_with('+')) {
            for (ir::Snippet& instance : instances) instance.traits.*traits.at(words[i]) = true;
            continue;
        }
        const std::string placeholder = {'$', words[i][0]};
        std::vector<ir::Snippet> expanded;
        for (const std::string& value : split(words[i].substr(2), ',')) {
            const auto fill = [&](const std::string& part) {
                if (placeholder != "$T") return replace_all(part, placeholder, value);
                return instantiate_type(part, *type_named(value));
            };
            for (const ir::Snippet& instance : instances) {
                expanded.push_back({fill(instance.name), fill(instance.text), instance.traits});
                expanded.back().traits.uses_doubles |=
                    placeholder == "$T" && type_named(value)->scalar == ir::Scalar::Double;
            }
        }
        instances = std::move(expanded);
    }
    for (const ir::Snippet& instance : instances) library.emplace(instance.name, instance);
}

const Library& library() {
    static const Library snippets = [] {
        Library parsed;
        const std::string_view source = support_source;
        const std::string_view marker = "//@ ";
        for (std::size_t at = source.find(marker); at != std::string_view::npos;) {
            const std::size_t line_end = source.find('\n', at);
            const std::size_t next = source.find(marker, line_end);
            std::string text(source.substr(line_end + 1, next - line_end - 1));
            text.erase(text.find_last_not_of('\n') + 1);
            add_instances(parsed, std::string(source.substr(at + marker.size(), line_end - at - marker.size())), text);
            at = next;
        }
        return parsed;
    }();
    return snippets;
}

/// Leaves out comments and literals, which name no support code.
std::string bare_code(std::string_view code) {
    std::string bare;
    for (std::size_t at = 0; at < code.size();) {
        const std::string_view rest = code.substr(at);
        std::size_t length = 1;
        if (rest.starts_with("//")) {
            length = std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            length = std::min(rest.find("*/", 2), rest.size()) + 2;
        } else if (rest[0] == '"' || rest[0] == '\'') {
            while (length < rest.size() && rest[length] != rest[0]) length += rest[length] == '\\' ? 2 : 1;
            ++length;
        }
        bare += length == 1 ? rest[0] : ' ';
        at += length;
    }
    return bare;
}

class Collector {
public:
    explicit Collector(const std::vector<ir::Snippet>& generated) {
        for (const ir::Snippet& snippet : generated) generated_.emplace(snippet.name, snippet);
    }

    void require_all_in(std::string_view code) {
        for (const std::string& word : words_in(bare_code(code))) {
            // 64-bit atomics need declarations, under OpenCL's own names.
            static const std::vector<std::string> wide_atomics =
                split("atom_add atom_sub atom_xchg atom_min atom_max atom_and atom_or atom_xor atom_cmpxchg");
            require(std::ranges::count(wide_atomics, word) > 0 ? "CU2CL_INT64_ATOMICS" : word);
        }
    }

    std::vector<ir::Snippet> needed;

private:
    void require(const std::string& name) {
        const Library& source = generated_.contains(name) ? generated_ : library();
        const auto found = source.find(name);
        if (found == source.end() || !seen_.insert(name).second) return;
        require_all_in(found->second.text);
        needed.push_back(found->second);
    }

    Library generated_;
    std::set<std::string> seen_;
};

}  // namespace

std::vector<ir::Snippet> support_for(std::string_view code, const std::vector<ir::Snippet>& generated) {
    Collector collector(generated);
    collector.require_all_in(code);
    return std::move(collector.needed);
}

CodeTraits traits_of(const ir::Expr& call) {
    thread_local std::map<std::string, CodeTraits> known;
    const auto [entry, is_new] = known.try_emplace(pattern_for(call));
    if (!is_new) return entry->second;
    for (const ir::Snippet& snippet : support_for(entry->first, {})) entry->second |= snippet.traits;
    return entry->second;
}

std::vector<ir::Snippet> all_support_code() {
    std::vector<ir::Snippet> all;
    for (const auto& [name, snippet] : library()) all.push_back(snippet);
    return all;
}

}  // namespace cu2cl::builtins
