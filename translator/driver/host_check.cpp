#include "driver/host_check.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/system/temporary_folder.hpp"
#include "base/text.hpp"
#include "driver/host_compiler.hpp"
#include "driver/installation.hpp"
#include "driver/port.hpp"
#include "driver/stand_ins.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

/// With the flags that the port's CMakeLists.txt gives. Empty if it compiles.
std::string host_compiler_errors(const Unit& unit, const Sources& sources, const fs::path& folder) {
    NvccOptions options = unit.options;
    Words arguments{"-fsyntax-only", "-w", "-fdiagnostics-color=never", "-fmessage-length=0"};
    if (unit.is_cuda()) {
        options.include_folders.clear();
        options.forced_includes.clear();
        arguments.emplace_back("-Wno-narrowing");
    } else {
        arguments.push_back("-I" + find_toolkit_headers());
        for (Words* paths : {&options.include_folders, &options.forced_includes}) {
            for (std::string& path : *paths) {
                const fs::path copy = folder / mirrored_place(fs::weakly_canonical(fs::absolute(path)), sources.root);
                if (fs::exists(copy)) path = copy;
            }
        }
    }
    for (const std::string& headers : find_own_headers()) arguments.insert(arguments.end(), {"-idirafter", headers});
    for (std::string& flag : preprocessor_flags(options)) arguments.push_back(std::move(flag));
    if (unit.language != "c") arguments.push_back("-std=gnu++" + unit.standard_number());
    if (unit.language == "c" && !options.standard.empty()) arguments.push_back("-std=" + options.standard);
    arguments.insert(arguments.end(), {"-x", unit.language == "c" ? "c" : "c++", folder / unit.place});
    const system::ProgramRun run = run_host_compiler(unit, arguments);
    return run.has_succeeded ? "" : run.output + "\n";
}

/// A hybrid port is CUDA, and nvcc need not be here.
std::string clang_errors(const Unit& unit, const fs::path& folder) {
    Unit ported = unit;
    ported.options.forced_includes.clear();
    frontend::ParseOptions options = parse_options_for(ported);
    for (const std::string& headers : find_own_headers())
        options.flags.insert(options.flags.end(), {"-idirafter", headers});
    options.selects = [](const std::string& /*cuda_name*/, const std::string& /*name*/) { return false; };
    return parse_with_stand_ins(folder / unit.place, options).compiler_errors;
}

/// For a line of a compiler's that starts `FOLDER/place:line:`.
Location origin_of(const std::string& message, const fs::path& folder, const host::ConvertedFiles& files) {
    const std::string prefix = folder.string() + "/";
    if (!message.starts_with(prefix)) return {};
    const std::size_t colon = message.find(':', prefix.size());
    if (colon == std::string::npos) return {};
    const auto file = files.find(fs::path(message.substr(prefix.size(), colon - prefix.size())).lexically_normal());
    std::size_t line = 0;
    std::from_chars(&message[colon + 1], message.data() + message.size(), line);
    if (file == files.end() || line == 0 || file->second.origins.empty()) return {};
    return file->second.origins[std::min(line, file->second.origins.size()) - 1];
}

Diagnostic first_error(const std::string& output, const Unit& unit, const fs::path& folder,
                       const host::ConvertedFiles& files) {
    const frontend::ParseOptions options = parse_options_for(unit);
    const std::string_view mark = "error: ";
    Location where;
    std::string cause;
    // Where an error is in a library's template, GCC names the user's line before it, and Clang after it.
    for (const std::string& line : split(output, '\n')) {
        const Location origin = origin_of(line, folder, files);
        const std::size_t at = line.starts_with(' ') ? std::string::npos : line.find(mark);
        const bool is_error = at != std::string::npos;
        if (!cause.empty() && (where.file || is_error)) break;
        if (origin.file && !stand_in_name(origin.file->path, options) && (is_error || !where.file)) where = origin;
        if (is_error) cause = line.substr(at + mark.size());
    }
    cause = replace_all(cause.empty() ? output : cause, folder.string() + "/", "");
    return {where, fmt::format("{} would not compile in the port: {}", where.file ? "this" : unit.path, cause),
            "rewrite it, or keep the host code on CUDA and port kernels with --only"};
}

}  // namespace

Diagnostics check_host_code(const Sources& sources, const std::vector<const Unit*>& units,
                            const host::ConvertedFiles& files, bool is_hybrid, unsigned jobs) {
    const system::TemporaryFolder folder;
    std::map<fs::path, std::string> texts;
    for (const auto& [place, file] : files) texts[folder.path() / place] = file.text;
    system::write_files(texts);

    std::vector<std::string> outputs(units.size());
    for_each_index(units.size(), jobs, [&](std::size_t i) {
        outputs[i] = is_hybrid ? clang_errors(*units[i], folder.path())
                               : host_compiler_errors(*units[i], sources, folder.path());
    });
    Diagnostics errors;
    for (std::size_t i = 0; i < units.size(); ++i) {
        if (outputs[i].empty()) continue;
        errors.push_back(first_error(outputs[i], *units[i], folder.path(), files));
        if (is_hybrid) errors.back().way_out = "rewrite it, or leave this kernel in CUDA";
    }
    return errors;
}

}  // namespace cu2cl::driver
