#include "driver/command_words.hpp"

#include <fmt/core.h>

#include <cctype>
#include <utility>

#include "base/errors.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"

namespace cu2cl::driver {
namespace {

using Words = std::vector<std::string>;
using Text = const std::string&;

void add_with_options_files(const Words& words, const std::string& directory, unsigned& files_left, Words& all) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string name = words[i].substr(0, words[i].find('='));
        std::string list;
        if (words[i].starts_with('@')) {
            list = words[i].substr(1);
        } else if (name != "-optf" && name != "--options-file") {
            all.push_back(words[i]);
        } else if (name != words[i]) {
            list = words[i].substr(name.size() + 1);
        } else if (++i < words.size()) {
            list = words[i];
        } else {
            throw UsageError(fmt::format("{} needs a value", name));
        }
        for (Text file : list_items(list)) {
            if (files_left-- == 0)
                throw UsageError(fmt::format("there are too many options files; does '{}' name itself?", file));
            const std::optional<std::string> text = system::read_file(std::filesystem::path(directory) / file);
            if (!text) throw UsageError(fmt::format("cannot read the options file '{}': no such file", file));
            if (text->find('\0') != std::string::npos)
                throw UsageError(fmt::format("the options file '{}' is not text in UTF-8", file));
            const std::size_t order_mark = text->starts_with("\xEF\xBB\xBF") ? 3 : 0;
            add_with_options_files(shell_words(text->substr(order_mark)), directory, files_left, all);
        }
    }
}

}  // namespace

Words shell_words(const std::string& line) {
    Words words;
    bool is_in_word = false;
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char c = line[at];
        if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
            is_in_word = false;
            continue;
        }
        if (!std::exchange(is_in_word, true)) words.emplace_back();
        const bool escapes = c == '\\' && quote != '\'' && at + 1 < line.size() &&
                             (quote == 0 || std::string_view("\"\\$`").find(line[at + 1]) != std::string_view::npos);
        if (escapes) {
            words.back() += line[++at];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    return words;
}

Words list_items(Text list) {
    Words items(1);
    bool is_quoted = false;
    for (std::size_t at = 0; at < list.size(); ++at) {
        is_quoted ^= list[at] == '"';
        if (list.compare(at, 2, "\\,") == 0) {
            items.back() += list[++at];
        } else if (list[at] == ',' && !is_quoted) {
            items.emplace_back();
        } else {
            items.back() += list[at];
        }
    }
    std::erase(items, "");
    return items;
}

Words with_options_files(const Words& words, const std::string& directory) {
    constexpr unsigned max_files = 256;
    unsigned files_left = max_files;
    Words all;
    add_with_options_files(words, directory, files_left, all);
    return all;
}

void check_is_safe_for_nvcc(const Words& words) {
    bool is_unquoted = false;
    for (Text word : words) {
        const auto has_any = [&](const char* set) { return word.find_first_of(set) != std::string::npos; };
        const auto passes_options = [](Text flag) { return flag.starts_with("-X") || flag.ends_with("-options"); };
        // It puts names and macros in double quotes, without escaping any, and other tools' options in none.
        is_unquoted |= has_any("\"") || (word.starts_with('-') && !word.starts_with("-D") && !word.starts_with("-I"));
        if (has_any("`\n") || word.find("$(") != std::string::npos || (is_unquoted && has_any(";|&<>"))) {
            throw UsageError(fmt::format("NVIDIA's nvcc would hand {} to a shell, so a hybrid build cannot have it",
                                         string_literal(word)));
        }
        is_unquoted = passes_options(word) || word == "-O" || word == "--optimize";
    }
}

}  // namespace cu2cl::driver
