#include "host/macro_guards.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace cu2cl::host {
namespace {

using Tokens = std::vector<std::string>;

constexpr const char* heading =
    "// The kernels were translated with these macros. To change one, translate the CUDA source again.\n";

bool is_integer(std::string_view value) {
    if (value.starts_with('-')) value.remove_prefix(1);
    const std::size_t end = value.starts_with("0x") ? value.find_first_not_of("0123456789abcdefABCDEF", 2)
                                                    : value.find_first_not_of("0123456789");
    return !value.empty() && end != 0 && value.find_first_not_of("uUlL", end) == std::string_view::npos;
}

class Guards {
public:
    Guards(const frontend::MacroUses& uses, const BuildMacros& build) : uses_(uses), values_(build.predefined) {
        for (const std::string& flag : build.flags) {
            const std::size_t equals = flag.find('=');
            const std::string name = flag.substr(2, flag.find_first_of("=(") - 2);
            if (flag.starts_with("-U")) {
                values_.erase(name);
                continue;
            }
            values_[name] = equals == std::string::npos ? "1" : flag.substr(equals + 1);
            if (flag.find('(') >= equals) commanded_.insert(name);
        }
    }

    std::string text() {
        for (const Tokens& condition : uses_.conditions) {
            if (guard_comparison(condition)) continue;
            for (std::size_t i = 0; i < condition.size(); ++i) {
                const bool is_called = i + 1 < condition.size() && condition[i + 1] == "(";
                if (!is_called) guard_macro(condition[i], !is_tested_for_definition(condition, i));
                // The name of a header or an attribute is no macro.
                if (!is_called || !condition[i].starts_with("__has_")) continue;
                while (i + 1 < condition.size() && condition[i] != ")") ++i;
            }
        }
        for (const std::string& word : uses_.words) {
            // A compiler's limits are the same on every host that a port runs on.
            const bool is_limit = !commanded_.contains(word) && word.ends_with("_MAX__");
            if (values_.contains(word) && !is_limit) guard_macro(word, true);
        }
        if (values_.contains("__CHAR_UNSIGNED__")) guard_macro("__CHAR_UNSIGNED__", false);
        guard_answers();
        return joined();
    }

    std::string library_text() {
        for (const auto& [name, definition] : uses_.library_macros) {
            add("!defined(" + name + ")", "with " + name);
            if (!definition.use.empty()) guard_value(definition.use, definition.text);
        }
        for (const std::string& name : uses_.left_undefined) {
            if (is_of_the_build(name) && !uses_.defined_by_program.contains(name) && !name.starts_with("_") &&
                !values_.contains(name))
                add("defined(" + name + ")", "without " + name);
        }
        return joined();
    }

private:
    std::string joined() const {
        std::string out = lines_.empty() ? "" : heading;
        for (const std::string& line : lines_) out += line;
        return out;
    }

    void guard_answers() {
        std::set<std::string> named;
        for (const std::string& token : uses_.named())
            std::ranges::move(words_in(token), std::inserter(named, named.end()));
        for (const auto& [name, is_known] : uses_.operators) {
            if (named.contains(name))
                add((is_known ? "!defined(" : "defined(") + name + ")", (is_known ? "with " : "without ") + name);
        }
        for (const auto& [question, answer] : uses_.answers) {
            if (std::ranges::all_of(words_in(question), [&](const std::string& word) { return named.contains(word); }))
                add(fmt::format("{} != {}", question, answer), fmt::format("with {} = {}", question, answer));
        }
    }

    static bool is_tested_for_definition(const Tokens& condition, std::size_t i) {
        return (i > 0 && condition[i - 1] == "defined") || (i > 1 && condition[i - 2] == "defined");
    }

    bool is_of_the_build(const std::string& name) const {
        if (!frontend::is_identifier(name) || uses_.not_of_the_build.contains(name)) return false;
        if (commanded_.contains(name)) return true;
        static const Tokens others = split("defined true false and or not __LINE__ __FILE__ __COUNTER__");
        return std::ranges::count(others, name) == 0 && !name.starts_with("__CUDA") && !name.starts_with("__NVCC") &&
               !name.starts_with("__has_") && !uses_.operators.contains(name);
    }

    void add(const std::string& failure, const std::string& cause) {
        lines_.insert(fmt::format("#if {}\n#error {}\n#endif\n", failure,
                                  string_literal("the kernels were translated " + cause)));
    }

    /// Any version of a compiler will do that is on the same side of `__GNUC__ >= 5`.
    bool guard_comparison(const Tokens& condition) {
        Tokens then;
        Tokens compared;
        for (std::size_t i = 0; i < condition.size(); ++i) {
            const std::string& token = condition[i];
            const auto value = values_.find(token);
            if (token == "defined") continue;
            if (!frontend::is_identifier(token)) {
                then.push_back(token);
                continue;
            }
            if (!is_of_the_build(token) || uses_.defined_by_program.contains(token)) return false;
            if (is_tested_for_definition(condition, i)) {
                then.emplace_back(value == values_.end() ? "0" : "1");
                continue;
            }
            if (value == values_.end() || !is_integer(value->second) || commanded_.contains(token)) return false;
            then.push_back(value->second);
            compared.push_back(token + " = " + value->second);
        }
        if (compared.empty()) return false;
        add(fmt::format("!({}) != !({})", join(condition, " "), join(then, " ")), "with " + join(compared, ", "));
        return true;
    }

    void guard_macro(const std::string& name, bool value_counts) {
        if (!is_of_the_build(name)) return;
        const auto found = values_.find(name);
        if (found == values_.end()) return add("defined(" + name + ")", "without " + name);
        add("!defined(" + name + ")", "with " + name);
        const std::string& value = found->second;
        if (value_counts && (is_integer(value) || commanded_.contains(name))) guard_value(name, value);
    }

    void guard_value(const std::string& name, const std::string& value) {
        const std::string cause = fmt::format("with {} = {}", name, value);
        if (is_integer(value)) {
            add(fmt::format("{} != {}", name, value), cause);
        } else {
            lines_.insert(fmt::format("static_assert(cu2cl::same_text(CU2CL_TEXT({}), CU2CL_TEXT({})), {});\n", name,
                                      value, string_literal("the kernels were translated " + cause)));
        }
    }

    const frontend::MacroUses& uses_;
    std::map<std::string, std::string> values_;
    /// Those without parameters that -D defines.
    std::set<std::string> commanded_;
    std::set<std::string> lines_;
};

}  // namespace

std::string macro_guards(const frontend::MacroUses& uses, const BuildMacros& build) {
    const std::string text = Guards(uses, build).text();
    return text.find("CU2CL_TEXT(") == std::string::npos ? text : "#include <cu2cl/module.hpp>\n" + text;
}

std::string library_guards(const frontend::MacroUses& uses, const BuildMacros& build) {
    return Guards(uses, build).library_text() + layout_guards(uses);
}

std::string layout_guards(const frontend::MacroUses& uses) {
    std::string text;
    for (const auto& [expression, number] : uses.library_numbers) {
        text +=
            fmt::format("static_assert({} == {}, {});\n", expression, number,
                        string_literal(fmt::format("the kernels were translated with {} = {}", expression, number)));
    }
    return text;
}

std::vector<std::string> flags_against_build_type(const std::string& guards, const std::vector<std::string>& flags) {
    const auto has = [&](const char* text) { return guards.find(text) != std::string::npos; };
    std::vector<std::string> added;
    if (has("translated without NDEBUG\"")) added.emplace_back("-UNDEBUG");
    const bool names_level = std::ranges::any_of(flags, [](const std::string& flag) { return flag.starts_with("-O"); });
    if (!names_level && (has("translated without __OPTIMIZE__\"") || has("translated with __NO_INLINE__\"")))
        added.emplace_back("-O0");
    return added;
}

}  // namespace cu2cl::host
