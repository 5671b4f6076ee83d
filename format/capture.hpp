// The JSON files of a capture, which docs/capture-format.md defines. Every version ever written must stay readable.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"

namespace cu2cl::format {

inline constexpr unsigned capture_version = 1;

inline constexpr const char* heading_file = "capture.json";
inline constexpr const char* launch_folder = "launches";
inline constexpr const char* buffer_folder = "buffers";
inline constexpr const char* kernel_folder = "kernels";

/// Its name in `launch_folder`.
std::string launch_file(std::uint64_t index);

inline constexpr const char* normal_end = "the program ended";

struct CaptureHeading {
    struct End {
        std::uint64_t launches = 0;
        std::string reason = normal_end;
    };

    /// Of one that is newer than `capture_version`, nothing else is read.
    std::uint64_t version = capture_version;
    std::string writer{};
    std::string program{};
    /// Unset while its program runs, and if that was killed.
    std::optional<End> end{};
};

struct CapturedLaunch {
    /// Two files in `kernel_folder`.
    struct Form {
        std::string source;
        std::string manifest;
    };

    struct Argument {
        std::string name;
        std::string type;
        std::vector<std::byte> bytes;
        /// For people: the text of each field, by its name. That of a scalar is empty.
        std::map<std::string, std::string> values{};
    };

    struct Buffer {
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        bool writable = false;
        /// The module's variable that this is, if any.
        std::string variable{};
        /// For people: the first argument that points into it.
        std::optional<std::string> name{};
        /// Two files in `buffer_folder`.
        std::string before{};
        std::string after{};
    };

    std::string kernel;
    std::uint64_t number = 0;
    std::uint64_t frame = 0;
    std::string device_kind;
    std::string device_name;
    std::vector<Form> forms;
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    std::uint64_t shared_bytes = 0;
    std::vector<Argument> arguments;
    /// By address; none overlap.
    std::vector<Buffer> buffers;
};

/// Both trust nothing, and throw a UsageError that names the damage but not the file.
CaptureHeading parse_heading(std::string_view text);
CapturedLaunch parse_launch(std::string_view text);

std::string heading_text(const CaptureHeading& heading);
std::string launch_text(const CapturedLaunch& launch);

}  // namespace cu2cl::format
