#include "driver/output_folder.hpp"

#include <fmt/core.h>

#include "base/checksum.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"
#include "format/manifest.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

/// Lists the checksum of each file as it was generated, so that an edit can be told from an older translation.
constexpr const char* ledger_name = ".cu2cl-files";

std::map<fs::path, std::string> read_ledger(const fs::path& folder) {
    std::map<fs::path, std::string> checksums;
    for (const std::string& line : split(system::read_file(folder / ledger_name).value_or(""), '\n')) {
        const std::size_t space = line.find(' ');
        if (space != std::string::npos) checksums[line.substr(space + 1)] = line.substr(0, space);
    }
    return checksums;
}

class Update {
public:
    Update(const fs::path& folder, const std::map<fs::path, std::string>& files, bool force)
        : folder_(folder), files_(files), force_(force), ledger_(read_ledger(folder)) {}

    bool run() {
        for (const auto& [name, text] : files_) {
            if (name.string().ends_with(".cl.json")) continue;
            if (const fs::path manifest = name.string() + ".json"; files_.contains(manifest)) {
                plan_kernels(look_at(name), look_at(manifest));
            } else {
                plan(look_at(name));
            }
        }
        if (!is_possible_) return false;

        std::string& lines = changes_[folder_ / ledger_name];
        for (const auto& [name, sum] : ledger_) {
            if (!sum.empty()) lines += sum + " " + name.string() + "\n";
        }
        system::write_files(changes_);
        for (const std::string& note : notes_) fmt::print(stderr, "cu2cl: {}\n", note);
        return true;
    }

private:
    struct Entry {
        fs::path name;
        const std::string& text;
        std::optional<std::string> present;
        /// The checksum of what cu2cl last wrote there; empty if it is not known.
        std::string generated;

        /// Whether writing it would lose nothing.
        bool is_pristine() const { return !present || *present == text || checksum(*present) == generated; }
        bool has_same_source() const { return checksum(text) == generated; }
    };

    Entry look_at(const fs::path& name) {
        return {name, files_.at(name), system::read_file(folder_ / name), ledger_[name]};
    }

    void plan(const Entry& file) {
        if (file.is_pristine() || (force_ && !file.generated.empty())) return write(file);
        if (file.has_same_source()) return keep(file);
        refuse(file, "its source has changed since");
    }

    /// A .cl file and its manifest must go on fitting each other.
    void plan_kernels(Entry source, const Entry& manifest) {
        const std::string old_manifest = manifest.present.value_or("");
        const std::string recorded = format::recorded_checksum(old_manifest).value_or("");
        if (source.generated.empty()) source.generated = recorded;
        // The ledger of a port from version 0.1 lists neither file, so an edit of its manifest cannot be told.
        const bool is_unlisted = manifest.generated.empty() && !recorded.empty();
        const bool is_manifest_edited = !manifest.is_pristine() && !is_unlisted;

        if (!source.is_pristine() && source.generated.empty()) return refuse(source, "");
        if (is_manifest_edited && manifest.generated.empty()) return refuse(manifest, "");
        if (force_ || (source.is_pristine() && !is_manifest_edited)) {
            if (!force_ && is_unlisted && !format::carries_over(old_manifest, manifest.text)) set_aside(manifest);
            write(source);
            write(manifest);
        } else if (source.is_pristine()) {
            write(source);
            plan(manifest);
        } else if (source.has_same_source()) {
            keep(source);
            if (!is_unlisted) plan(manifest);
        } else if (format::same_interface(old_manifest, manifest.text)) {
            notes_.push_back(
                fmt::format("warning: kept your edits of '{}', but its CUDA source has changed since; "
                            "carry the change over, or overwrite the edits with --force",
                            shown(source)));
        } else {
            refuse(source, "its kernels' arguments have changed since");
        }
    }

    std::string shown(const Entry& file) const { return (folder_ / file.name).string(); }

    void write(const Entry& file) {
        changes_[folder_ / file.name] = file.text;
        ledger_[file.name] = checksum(file.text);
    }

    void keep(const Entry& file) {
        notes_.push_back(fmt::format("note: kept your edits of '{}'; --force overwrites them", shown(file)));
    }

    void set_aside(const Entry& file) {
        std::string copy = shown(file) + ".old";
        while (fs::exists(fs::symlink_status(copy))) copy += ".old";
        changes_[copy] = file.present.value_or("");
        notes_.push_back(
            fmt::format("note: '{}' is written anew; if you had edited it, your edits are in '{}'", shown(file), copy));
    }

    void refuse(const Entry& file, const char* change) {
        is_possible_ = false;
        fmt::print(stderr, "cu2cl: error: '{}' {}; choose another folder with -o, or {}\n", shown(file),
                   file.generated.empty() ? "was not written by cu2cl" : fmt::format("was edited, and {}", change),
                   file.generated.empty() ? "move the file away" : "overwrite it with --force");
    }

    const fs::path& folder_;
    const std::map<fs::path, std::string>& files_;
    bool force_;
    std::map<fs::path, std::string> ledger_;
    std::map<fs::path, std::string> changes_;
    std::vector<std::string> notes_;
    bool is_possible_ = true;
};

}  // namespace

bool update_output(const fs::path& folder, const std::map<fs::path, std::string>& files, bool force) {
    return Update(folder, files, force).run();
}

}  // namespace cu2cl::driver
