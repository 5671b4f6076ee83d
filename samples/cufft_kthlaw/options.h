// The command line.
#pragma once

#include <charconv>
#include <climits>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "image.h"

inline constexpr const char* usage =
    R"(Usage: cufft_kthlaw [OPTION...]                              track a generated scene
       cufft_kthlaw [OPTION...] --target T.pgm FRAMES...     track T through PGM files, or folders of them

  --frames N     stop after N frames (default: 10 generated ones, or all that are given)
  --size WxH     the size of the transform (default: 640x480, or the first frame's if that is larger)
  --noise N      the generated scene's noise, 0 to 255 (default: 60)
  --write DIR    write each correlation to DIR/correlation_NNNN.pfm
)";

struct Options {
    bool help = false;
    std::optional<int> frames;
    std::optional<Size> size;
    int noise = 60;
    std::filesystem::path outputFolder;
    std::filesystem::path target;
    std::vector<std::filesystem::path> inputs;
};

inline int parseNumber(const std::string& option, const std::string& text, int least, int most) {
    int value = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result parsed = std::from_chars(text.data(), end, value);
    if (parsed.ec != std::errc() || parsed.ptr != end || value < least || value > most) {
        throw InputError(option + " needs a number from " + std::to_string(least) + " to " + std::to_string(most) +
                         ", not '" + text + "'");
    }
    return value;
}

inline Size parseSize(const std::string& text) {
    const size_t cross = text.find('x');
    if (cross == std::string::npos) throw InputError("--size needs a form like 640x480, not '" + text + "'");
    return {parseNumber("--size", text.substr(0, cross), 1, Size::largestSide),
            parseNumber("--size", text.substr(cross + 1), 1, Size::largestSide)};
}

inline Options parseOptions(int argc, char** argv) {
    Options options;
    for (int i = 1; i < argc; i++) {
        const std::string word = argv[i];
        const auto value = [&]() -> std::string {
            if (++i == argc) throw InputError(word + " needs a value");
            return argv[i];
        };
        if (word == "--help" || word == "-h") {
            options.help = true;
        } else if (word == "--frames") {
            options.frames = parseNumber(word, value(), 1, INT_MAX);
        } else if (word == "--size") {
            options.size = parseSize(value());
        } else if (word == "--noise") {
            options.noise = parseNumber(word, value(), 0, 255);
        } else if (word == "--write") {
            options.outputFolder = value();
        } else if (word == "--target") {
            options.target = value();
        } else if (word[0] == '-') {
            throw InputError("unknown option " + word + "; try --help");
        } else {
            options.inputs.emplace_back(word);
        }
    }
    if (options.target.empty() != options.inputs.empty()) throw InputError("give both --target and frames, or neither");
    return options;
}
