#include "driver/translate.hpp"

#include <fmt/core.h>

#include "driver/installation.hpp"
#include "driver/output_folder.hpp"
#include "emit/cmake.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

emit::BuildSettings build_settings(const Unit& unit) {
    emit::BuildSettings settings{own_prefix(), unit.standard_number(), {}, {}};
    for (const std::string& macro : unit.options.macros) {
        const std::string text = macro.substr(2);
        if (macro.starts_with("-D")) {
            settings.definitions.push_back(text);
        } else {
            std::erase_if(settings.definitions, [&](const auto& d) { return d.substr(0, d.find('=')) == text; });
        }
    }
    for (const std::string& folder : unit.options.system_include_folders)
        settings.system_include_folders.push_back(fs::absolute(folder));
    return settings;
}

}  // namespace

bool refuse(const std::string& errors) {
    fmt::print(stderr, "{}cu2cl: nothing was written\n", errors);
    return false;
}

bool write_output(const TranslationRequest& request, const Sources& sources, const Files& files,
                  const std::map<std::string, std::string>& inputs) {
    for (const auto& [name, text] : files) {
        const fs::path target = fs::weakly_canonical(fs::absolute(request.output / name));
        if (!inputs.contains(target)) continue;
        throw UsageError(
            fmt::format("the output would overwrite the input '{}'; choose another folder with -o", target.string()));
    }
    // The build's commands will have this path in them.
    if (files.contains("CMakeLists.txt")) emit::cmake_argument(fs::absolute(request.output));
    if (!update_output(request.output, files, request.force)) return false;
    if (request.depfile.empty()) return true;
    std::vector<std::string> paths;
    paths.reserve(inputs.size());
    for (const auto& [path, sum] : inputs) paths.push_back(path);
    write_files({{request.depfile, make_rule(fs::absolute(request.output / sources.units[0].place), paths)}});
    return true;
}

bool write_port(const TranslationRequest& request, const Sources& sources) {
    Port port(request, sources, request.job_count());
    port.finish();
    fmt::print(stderr, "{}", port.warnings);
    if (port.compiler_errors.empty()) port.names.check(request, port.refusals.empty());
    if (port.has_failed()) return refuse(port.errors());

    if (!request.without_cmake)
        port.files["CMakeLists.txt"] = emit::cmake_project(port.host, build_settings(sources.units[0]));
    if (!write_output(request, sources, port.files, port.inputs())) return false;

    std::size_t kernels = 0;
    for (const emit::HostUnit& unit : port.host.units) kernels += unit.module->kernels.size();
    if (!request.quiet) fmt::print("Ported {} kernel{} into {}\n", kernels, kernels == 1 ? "" : "s", request.output);
    return true;
}

}  // namespace cu2cl::driver
