#include "driver/depfile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"
#include "driver/paths.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

bool is_own_rule(const std::string& text) {
    const std::vector<std::string> lines = split(text, '\n');
    const auto is_indented = [](const std::string& line) { return line.starts_with("  "); };
    const auto is_continued = [](const std::string& line) { return line.ends_with(" \\"); };
    return lines.size() > 1 && lines[0].ends_with(": \\") && std::all_of(lines.begin() + 1, lines.end(), is_indented) &&
           std::all_of(lines.begin(), lines.end() - 1, is_continued);
}

std::string checked_name(const fs::path& path, const char* forbidden) {
    const std::size_t at = path.string().find_first_of(forbidden);
    if (at == std::string::npos) return path;
    throw UsageError(fmt::format("a depfile cannot name {}: Make and Ninja have no common spelling for its '{}'",
                                 string_literal(path.string()), path.string()[at]));
}

}  // namespace

void check_is_depfile(const fs::path& path) {
    const std::string text = system::read_file(path).value_or("");
    if (path.extension() == ".cu" || (!text.empty() && !is_own_rule(text))) {
        throw UsageError(
            fmt::format("'{}' is not a depfile that cu2cl wrote; --depfile takes the file to write", path.string()));
    }
    system::check_replaceable(path);
}

std::string depfile_text(const fs::path& target, const std::vector<fs::path>& inputs) {
    // CMake gives an absolute path, and reads the rule itself: it knows no escaped colon, and needs none.
    const bool is_for_make = target.is_relative();
    const auto spelt = [&](const fs::path& path, const char* forbidden) {
        return replace_all(checked_name(path, forbidden), ":", is_for_make ? "\\:" : ":");
    };
    std::vector<std::string> names;
    for (const fs::path& input : inputs) {
        const fs::path nearby = input.lexically_relative(fs::current_path());
        const bool is_nearby = is_for_make && !nearby.empty() && *nearby.begin() != "..";
        names.push_back(spelt(is_nearby ? nearby : input, ";|\t\n"));
    }
    return make_rule(spelt(target.lexically_normal(), is_for_make ? ";|\t\n%=" : ";|\t\n"), names);
}

}  // namespace cu2cl::driver
