// What `cu2cl` asks of the translator. That is a program of its own, since PoCL and Oclgrind crash in a process that
// has Clang 22 loaded; it gets a request as its arguments, each of them `key=value`.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <thread>
#include <vector>

namespace cu2cl {

struct TranslationRequest {
    /// `port`; `survey`; `object` or `device-link`, for cu2cl-nvcc; `toolkit`, for cu2cl's own build; `targets`, which
    /// prints their names.
    std::string product = "port";
    std::vector<std::string> inputs;
    /// compile_commands.json, or its folder. `inputs` then chooses among its files.
    std::string database;
    /// The folder whose tree the output mirrors.
    std::string root;
    std::string output = "cu2cl-out";
    std::vector<std::string> include_folders;
    std::vector<std::string> system_include_folders;
    std::vector<std::string> definitions;
    /// Each is one or more of nvcc's flags.
    std::vector<std::string> nvcc_flags;
    /// FILE=FLAG, for a -D or -I that only one of the inputs has.
    std::vector<std::string> file_flags;
    /// Empty for each file's own, or else c++17.
    std::string standard;
    /// Empty for a full port.
    std::vector<std::string> only;
    std::vector<std::string> targets;
    /// KERNEL=CHOICE
    std::vector<std::string> fpga_choices;
    /// For a program whose device is known only when it runs. Its user has not asked what each form cannot do well.
    bool wants_usual_forms = false;
    std::string depfile;
    /// 0 for as many as there are processors.
    unsigned jobs = 0;
    bool force = false;
    bool without_cmake = false;
    /// Whether the caller compiles the host code next, which spares the translator its own check of it.
    bool is_built_next = false;
    bool quiet = false;
    /// Empty, `all`, PASS or FORM/PASS.
    std::string dump_ir;
    /// Print docs/coverage.md, and do nothing else.
    bool print_coverage = false;

    unsigned job_count() const { return jobs != 0 ? jobs : std::max(std::thread::hardware_concurrency(), 1U); }

    /// Calls `visit(key, member)` for each member.
    template <class Self, class Visit>
    static void for_each_member(Self& self, const Visit& visit) {
        visit("product", self.product);
        visit("input", self.inputs);
        visit("database", self.database);
        visit("root", self.root);
        visit("nvcc", self.nvcc_flags);
        visit("file-flag", self.file_flags);
        visit("jobs", self.jobs);
        visit("output", self.output);
        visit("include", self.include_folders);
        visit("system-include", self.system_include_folders);
        visit("define", self.definitions);
        visit("standard", self.standard);
        visit("only", self.only);
        visit("target", self.targets);
        visit("fpga", self.fpga_choices);
        visit("usual-forms", self.wants_usual_forms);
        visit("depfile", self.depfile);
        visit("force", self.force);
        visit("without-cmake", self.without_cmake);
        visit("built-next", self.is_built_next);
        visit("quiet", self.quiet);
        visit("dump-ir", self.dump_ir);
        visit("coverage", self.print_coverage);
    }
};

/// The name of the program, or of a file's module: its stem as an identifier.
inline std::string module_name_for(const std::string& stem) {
    std::string name = stem;
    for (char& c : name) c = std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
    return name;
}

}  // namespace cu2cl
