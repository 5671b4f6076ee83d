#include "driver/output_folder.hpp"

#include <fmt/core.h>

#include "emit/manifest.hpp"
#include "support/text.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

/// Lists the checksum of each file as it was generated, so that an edit can be told from an older translation.
constexpr const char* ledger_name = ".cu2cl-files";

std::map<fs::path, std::string> read_ledger(const fs::path& folder) {
    std::map<fs::path, std::string> checksums;
    for (const std::string& line : split(read_file(folder / ledger_name).value_or(""), '\n')) {
        const std::size_t space = line.find(' ');
        if (space != std::string::npos) checksums[line.substr(space + 1)] = line.substr(0, space);
    }
    return checksums;
}

}  // namespace

bool update_output(const fs::path& folder, const std::map<fs::path, std::string>& files, bool force) {
    std::map<fs::path, std::string> ledger = read_ledger(folder);
    std::map<fs::path, std::string> changes;
    std::vector<std::string> notes;
    bool is_possible = true;
    for (const auto& [name, text] : files) {
        if (name.string().ends_with(".cl.json")) continue;
        const fs::path manifest = name.string() + ".json";
        const bool is_kernel_file = files.contains(manifest);
        const std::string old_manifest = is_kernel_file ? read_file(folder / manifest).value_or("") : "";
        const std::string generated =
            is_kernel_file ? emit::recorded_checksum(old_manifest).value_or("") : ledger[name];
        const std::optional<std::string> present = read_file(folder / name);
        const std::string shown = (folder / name).string();

        if (force || !present || *present == text || checksum(*present) == generated) {
            changes[folder / name] = text;
            if (is_kernel_file) {
                changes[folder / manifest] = files.at(manifest);
            } else {
                ledger[name] = checksum(text);
            }
        } else if (checksum(text) == generated) {
            notes.push_back(fmt::format("note: kept your edits of '{}'; --force overwrites them", shown));
        } else if (is_kernel_file && emit::same_interface(old_manifest, files.at(manifest))) {
            notes.push_back(
                fmt::format("warning: kept your edits of '{}', but its CUDA source has changed since; "
                            "carry the change over, or overwrite the edits with --force",
                            shown));
        } else {
            const char* cause = generated.empty() ? "was not written by cu2cl"
                                : is_kernel_file  ? "was edited, and its kernels' arguments have changed since"
                                                  : "was edited, and its source has changed since";
            fmt::print(stderr, "cu2cl: error: '{}' {}; choose another folder with -o, or overwrite it with --force\n",
                       shown, cause);
            is_possible = false;
        }
    }
    if (!is_possible) return false;

    std::string& lines = changes[folder / ledger_name];
    for (const auto& [name, sum] : ledger) {
        if (!sum.empty()) lines += sum + " " + name.string() + "\n";
    }
    write_files(changes);
    for (const std::string& note : notes) fmt::print(stderr, "cu2cl: {}\n", note);
    return true;
}

}  // namespace cu2cl::driver
