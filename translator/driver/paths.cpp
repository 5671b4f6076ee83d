#include "driver/paths.hpp"

#include "base/text.hpp"

namespace cu2cl::driver {

std::string as_operand(const std::string& path) {
    return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

std::string make_rule(const std::string& target, const std::vector<std::string>& prerequisites) {
    const auto escaped = [](const std::string& path) {
        return replace_all(replace_all(replace_all(path, " ", "\\ "), "#", "\\#"), "$", "$$");
    };
    std::string rule = escaped(target) + ":";
    for (const std::string& path : prerequisites) rule += " \\\n  " + escaped(path);
    return rule + "\n";
}

}  // namespace cu2cl::driver
