// An input is a command line of nvcc's or of the host compiler's.
#include <algorithm>

#include "base/text.hpp"
#include "driver/nvcc_options.hpp"
#include "fuzzer.hpp"

void read_input(const std::string& input) {
    using namespace cu2cl::driver;
    const std::vector<std::string> words = shell_words(input);
    std::string quoted;
    for (const std::string& word : words) quoted += " '" + cu2cl::replace_all(word, "'", "'\\''") + "'";
    if (shell_words(quoted) != words) throw std::logic_error("quoting changes the words");

    NvccOptions options;
    read_host_compiler_flags(words, options);
    // An options file could be anywhere on this machine.
    const auto has = [&](const char* part) {
        return std::ranges::any_of(words, [&](const std::string& w) { return w.find(part) != std::string::npos; });
    };
    if (has("/") && (has("@") || has("-opt"))) return;
    read_nvcc_flags(words, "/nonexistent", options);
    for (const std::string& file : options.inputs) options.language_of(file);
    check_is_safe_for_nvcc(preprocessor_flags(options));
}
