// cu2cl FILE...: hands the request to the translator, which is a program of its own.
#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "commands.hpp"
#include "process.hpp"

namespace cu2cl::cli {
namespace {

std::vector<std::string> values_of(const std::string& member) { return {member}; }
std::vector<std::string> values_of(bool member) { return {member ? "1" : "0"}; }
std::vector<std::string> values_of(unsigned member) { return {std::to_string(member)}; }
std::vector<std::string> values_of(const std::vector<std::string>& member) { return member; }

}  // namespace

int translate_command(const TranslationRequest& request) {
    const std::filesystem::path translator = own_folder() / "cu2cl-translate";
    if (!std::filesystem::exists(translator)) {
        fmt::print(stderr,
                   "cu2cl: error: this build has no translator; configure it with -DCU2CL_BUILD_TRANSLATOR=ON\n");
        return exit_usage;
    }
    std::vector<std::string> command{translator};
    TranslationRequest::for_each_member(request, [&](const std::string& key, const auto& member) {
        for (const std::string& value : values_of(member)) command.push_back(fmt::format("{}={}", key, value));
    });
    const Outcome outcome = run_program(command);
    if (outcome.signal == 0 || outcome.signal == SIGINT) return outcome.exit_status;
    fmt::print(stderr, "cu2cl: error: the translator crashed on {} ({}); nothing was written\n",
               request.inputs.empty() ? request.database : fmt::to_string(fmt::join(request.inputs, ", ")),
               strsignal(outcome.signal));
    return exit_failure;
}

}  // namespace cu2cl::cli
