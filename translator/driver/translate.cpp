#include "driver/translate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/files.hpp"
#include "driver/installation.hpp"
#include "driver/stand_ins.hpp"
#include "driver/target_options.hpp"
#include "emit/cmake.hpp"
#include "emit/manifest.hpp"
#include "emit/opencl.hpp"
#include "frontend/frontend.hpp"
#include "passes/passes.hpp"
#include "support/text.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

using Files = std::map<fs::path, std::string>;

void check_inputs(const TranslationRequest& request) {
    if (request.inputs.empty()) throw UsageError("no input file; try cu2cl --help");
    std::set<std::string> modules;
    for (const std::string& input : request.inputs) {
        const std::optional<std::string> text = read_file(input);
        if (!text) throw UsageError(fmt::format("cannot read '{}': no such file", input));
        if (text->starts_with("\xFF\xFE") || text->starts_with("\xFE\xFF")) {
            throw UsageError(
                fmt::format("'{}' is in UTF-16, which nvcc does not read either; save it as UTF-8", input));
        }
        if (text->find('\0') != std::string::npos) throw UsageError(fmt::format("'{}' is not a text file", input));
        if (!modules.insert(module_name_for(fs::path(input).stem())).second) {
            throw UsageError(
                fmt::format("'{}' has the name of another input; translate them into separate folders", input));
        }
    }
}

bool names_kernel(const std::string& wanted, const std::string& cuda_name) {
    return cuda_name == wanted || cuda_name.ends_with("::" + wanted);
}

/// `17` for `c++17`. The runtime's headers need at least that.
std::string standard_number(const std::string& standard) {
    const std::string number = standard.substr(standard.find_last_of('+') + 1);
    if (std::ranges::count(split("03 11 14 17 20"), number) == 0) {
        throw UsageError(fmt::format("unknown standard '{}'; use c++17 or c++20", standard));
    }
    return std::max<std::string>(number, "17");
}

/// Files below the first input's folder keep their place relative to it, and stand-ins their names; any other
/// goes to external/.
std::map<std::string, fs::path> places_of(const emit::HostPort& port, const frontend::ParseOptions& options) {
    std::map<std::string, fs::path> places;
    std::set<fs::path> taken;
    for (const emit::HostUnit& unit : port.units) {
        places[unit.path] = fs::path(unit.opencl_file).replace_extension(port.is_hybrid ? ".cu" : ".cpp");
        taken.insert({places[unit.path], unit.opencl_file, "CMakeLists.txt"});
    }
    const fs::path base = fs::path(port.units[0].path).parent_path();
    for (const auto& [path, file] : port.sites.files) {
        if (places.contains(path)) continue;
        fs::path place = stand_in_name(path, options).value_or(fs::path(path).lexically_relative(base));
        const bool is_outside = *place.begin() == "..";
        for (int i = 1; (i == 1 && is_outside) || taken.contains(place); ++i) {
            place = fs::path(i == 1 ? "external" : fmt::format("external{}", i)) / fs::path(path).filename();
        }
        taken.insert(places[path] = place);
    }
    return places;
}

void report(const Diagnostics& refusals) {
    constexpr std::size_t max_shown = 20;
    std::set<std::string> shown;
    for (const Diagnostic& refusal : refusals) {
        const std::string text = refusal.render();
        if (shown.insert(text).second && shown.size() <= max_shown) fmt::print(stderr, "{}", text);
    }
    if (shown.size() > max_shown) fmt::print(stderr, "cu2cl: and {} more\n", shown.size() - max_shown);
    fmt::print(stderr, "cu2cl: nothing was written\n");
}

std::string depfile(const TranslationRequest& request, const emit::HostPort& port) {
    const auto escaped = [](const fs::path& path) {
        return replace_all(replace_all(replace_all(fs::absolute(path).string(), " ", "\\ "), "#", "\\#"), "$", "$$");
    };
    std::string out = escaped(fs::path(request.output) / port.places.at(port.units[0].path)) + ":";
    for (const auto& [path, file] : port.sites.files) out += " \\\n  " + escaped(path);
    return out + "\n";
}

class Translation {
public:
    explicit Translation(const TranslationRequest& request)
        : request_(request), targets_(requested_targets(request)), fpga_choices_(requested_fpga_choices(request)) {
        port_.is_hybrid = !request.only.empty();
        options_.cuda_root = find_cuda_root();
        options_.stand_in_folder = find_stand_in_folder();
        options_.flags = {"-std=gnu++" + standard_number(request.standard)};
        for (const std::string& folder : request.include_folders) options_.flags.push_back("-I" + folder);
        for (const std::string& folder : request.system_include_folders) options_.flags.push_back("-isystem" + folder);
        for (const std::string& definition : request.definitions) options_.flags.push_back("-D" + definition);
        if (!port_.is_hybrid) return;
        options_.selects = [this](const std::string& cuda_name, const std::string& name) {
            if (is_stand_in_kernel(cuda_name)) return false;
            const std::size_t before = std::ranges::count_if(request_.only, [&](const std::string& wanted) {
                const bool matches = wanted == name || names_kernel(wanted, cuda_name);
                if (matches) found_.insert(wanted);
                return matches;
            });
            return before > 0;
        };
    }

    bool run() {
        std::set<std::string> kernel_names;
        for (const std::string& input : request_.inputs) {
            frontend::ParsedFile& parsed = parsed_.emplace_back(parse_with_stand_ins(input, options_));
            if (!parsed.compiler_errors.empty()) {
                fmt::print(stderr, "{}", parsed.compiler_errors);
                report({});
                return false;
            }
            kernel_names.merge(parsed.kernel_names);
            add_unit(input, parsed);
        }
        std::vector<std::string> named = request_.only;
        for (const auto& [wanted, choice] : fpga_choices_) {
            if (refusals_.empty()) named.push_back(wanted);
        }
        for (const std::string& wanted : named) {
            if (found_.contains(wanted)) continue;
            const std::string names = join({kernel_names.begin(), kernel_names.end()}, ", ");
            throw UsageError(
                fmt::format("there is no kernel '{}'; the kernels are: {}", wanted, names.empty() ? "none" : names));
        }
        port_.places = places_of(port_, options_);
        files_.merge(emit::convert_host_code(port_, refusals_));
        if (!refusals_.empty()) {
            report(refusals_);
            return false;
        }
        return write();
    }

private:
    void add_unit(const std::string& input, frontend::ParsedFile& parsed) {
        const fs::path name = fs::path(input).filename();
        const std::string opencl_file = fs::path(name).replace_extension(".cl");
        ir::Module& module = *parsed.module;
        module.source_name = name;
        port_.sites.merge(parsed.host);
        port_.units.push_back({parsed.source->path, module_name_for(name.stem()), opencl_file, &module});

        const std::size_t earlier = refusals_.size();
        refusals_.insert(refusals_.end(), parsed.refusals.begin(), parsed.refusals.end());
        std::vector<targets::Form> forms = refusals_.size() == earlier ? lower(module) : std::vector<targets::Form>{};
        if (refusals_.size() > earlier) return;
        add_form(module, opencl_file, "portable");
        for (targets::Form& form : forms) {
            const std::string file = fs::path(name).replace_extension(fmt::format("{}.cl", form.target().name));
            form.visit([&] { add_form(module, file, form.target().name); });
            port_.units.back().target_files.push_back(file);
            for (const Diagnostic& warning : form.warnings()) {
                if (request_.warns_of_targets) fmt::print(stderr, "{}", warning.render("warning"));
            }
        }
    }

    /// Lowers the module to its portable form, and returns the others.
    std::vector<targets::Form> lower(ir::Module& module) {
        const auto choice_for = [&](const ir::Kernel& kernel) {
            targets::FpgaChoice chosen;
            for (const auto& [wanted, choice] : fpga_choices_) {
                if (wanted != "all" && wanted != kernel.name && !names_kernel(wanted, kernel.cuda_name)) continue;
                found_.insert(wanted);
                chosen = choice;
            }
            return chosen;
        };
        std::vector<targets::Form> forms;
        try {
            passes::lower_to_opencl(module, request_.dump_ir, [&] {
                for (const targets::Target* target : targets_) forms.emplace_back(module, *target, choice_for);
            });
        } catch (const Refusal& refusal) {
            refusals_.push_back(refusal.diagnostic);
        }
        return forms;
    }

    void add_form(const ir::Module& module, const std::string& file, std::string_view target) {
        files_[file] = emit::opencl_source(module);
        files_[file + ".json"] = emit::manifest(module, files_[file], target);
    }

    bool write() {
        emit::BuildSettings settings{own_prefix(), standard_number(request_.standard), request_.definitions, {}};
        for (const std::string& folder : request_.system_include_folders)
            settings.system_include_folders.push_back(fs::absolute(folder));
        if (!request_.without_cmake) files_["CMakeLists.txt"] = emit::cmake_project(port_, settings);
        for (const auto& [name, text] : files_) {
            const fs::path target = fs::weakly_canonical(fs::absolute(request_.output / name));
            if (!port_.sites.files.contains(target)) continue;
            throw UsageError(fmt::format("the output would overwrite the input '{}'; choose another folder with -o",
                                         target.string()));
        }
        if (!update_output(request_.output, files_, request_.force)) return false;
        if (!request_.depfile.empty()) write_files({{request_.depfile, depfile(request_, port_)}});

        std::size_t kernels = 0;
        for (const emit::HostUnit& unit : port_.units) kernels += unit.module->kernels.size();
        if (!request_.quiet)
            fmt::print("Ported {} kernel{} into {}\n", kernels, kernels == 1 ? "" : "s", request_.output);
        return true;
    }

    const TranslationRequest& request_;
    std::vector<const targets::Target*> targets_;
    std::vector<std::pair<std::string, targets::FpgaChoice>> fpga_choices_;
    frontend::ParseOptions options_;
    std::set<std::string> found_;
    std::deque<frontend::ParsedFile> parsed_;
    emit::HostPort port_;
    Files files_;
    Diagnostics refusals_;
};

}  // namespace

bool translate(const TranslationRequest& request) {
    check_inputs(request);
    return Translation(request).run();
}

}  // namespace cu2cl::driver
