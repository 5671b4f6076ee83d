// cu2cl survey: gathers a survey, and prints it.
#include "survey/survey.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/formatted.hpp"
#include "base/system/descriptor.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "report/folder.hpp"

namespace cu2cl::cli {

int survey_command(SurveyOptions options) {
    options.translation.quiet = !system::is_terminal(system::standard_error);
    // A report that cannot be written should not be found out after a long run.
    if (!options.report.empty()) verify::report_folder(options.report);
    std::vector<std::string>& targets = options.translation.targets;
    const std::vector<std::string> known = known_targets();
    for (const std::string& name : targets) {
        if (std::ranges::count(known, name) > 0) continue;
        fail("there is no target '{}'; the targets are: {}", name, join(known, ", "));
    }
    if (targets.empty()) targets = known;

    const survey::Survey survey = survey::gather(options.translation);
    fmt::print("{}", options.json ? as_json(survey) : as_table(survey));
    if (options.report.empty()) return exit_success;
    const std::filesystem::path page = std::filesystem::path(options.report) / verify::report_name;
    system::write_files({{page, as_page(survey)}});
    if (!options.json) fmt::print("Report: {}\n", page.string());
    return exit_success;
}

}  // namespace cu2cl::cli
