#include "driver/nvcc_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/system/environment.hpp"
#include "base/text.hpp"

namespace cu2cl::driver {
namespace {

using Words = std::vector<std::string>;
using Text = const std::string&;

/// 0 for a name that is no number.
unsigned number_of(Text architecture) {
    unsigned number = 0;
    std::from_chars(architecture.data(), architecture.data() + architecture.size(), number);
    return number;
}

Words named_architectures(const NvccOptions& options) {
    Words names = options.gencodes;
    if (!options.arch.empty()) names.push_back(options.arch);
    return names;
}

}  // namespace

std::set<unsigned> NvccOptions::architectures() const {
    std::set<unsigned> numbers{architecture()};
    for (Text name : named_architectures(*this)) {
        if (name == "all") numbers.insert({86, 87, 88, 89, 103, 121});
        if (name.starts_with("all")) numbers.insert({80, 90, 100, 110, 120});
        numbers.insert(std::max(number_of(name), default_architecture));
    }
    return numbers;
}

unsigned NvccOptions::architecture() const {
    unsigned highest = default_architecture;
    for (Text name : named_architectures(*this)) highest = std::max(highest, number_of(name));
    return highest;
}

Words NvccOptions::architecture_macros() const {
    const unsigned number = architecture();
    const auto is_named = [&](char suffix) {
        return std::ranges::count(named_architectures(*this), std::to_string(number) + suffix) > 0;
    };
    Words flags;
    if (is_named('a') || is_named('f')) flags.push_back(fmt::format("-D__CUDA_ARCH_FAMILY_SPECIFIC__={}0", number));
    if (is_named('a')) {
        flags.push_back(fmt::format("-D__CUDA_ARCH_SPECIFIC__={}0", number));
        flags.push_back(fmt::format("-D__CUDA_ARCH_FEAT_SM{}_ALL", number));
    }
    return flags;
}

std::string NvccOptions::nvccs_host_compiler() const {
    std::string named = host_compiler.empty() ? system::environment("NVCC_CCBIN") : host_compiler;
    if (named.empty()) return "g++";
    return std::filesystem::is_directory(named) ? (std::filesystem::path(named) / "g++").string() : named;
}

Words NvccOptions::host_compiler_command() const {
    if (!host_compiler.empty()) return {nvccs_host_compiler()};
    Words chosen = shell_words(system::environment("CXX"));
    return chosen.empty() ? Words{"c++"} : chosen;
}

std::string NvccOptions::language_of(const std::string& input) const {
    const std::string extension = std::filesystem::path(input).extension();
    const auto is_among = [&](const char* list) { return std::ranges::count(split(list), extension) > 0; };
    if (is_among(".o .obj .a .so .lib") || input.find(".so.") != std::string::npos) return {};
    if (!language.empty()) return language == "cuda" ? "cu" : language;
    if (is_among(".cu .c")) return extension.substr(1);
    return is_among(".cpp .cc .cxx .C .c++") ? "c++" : "";
}

Words preprocessor_flags(const NvccOptions& options) {
    Words words = options.macros;
    for (Text folder : options.include_folders) words.push_back("-I" + folder);
    for (Text folder : options.system_include_folders) words.insert(words.end(), {"-isystem", folder});
    for (Text file : options.forced_includes) words.insert(words.end(), {"-include", file});
    return words;
}

}  // namespace cu2cl::driver
