#include "launcher/translator.hpp"

#include <fmt/format.h>

#include <cstring>

#include "base/system/files.hpp"
#include "base/system/foreground.hpp"
#include "base/system/libraries.hpp"
#include "base/system/process.hpp"
#include "base/system/temporary_folder.hpp"
#include "base/text.hpp"

namespace cu2cl::cli {
namespace {

std::vector<std::string> values_of(const std::string& member) { return {member}; }
std::vector<std::string> values_of(bool member) { return {member ? "1" : "0"}; }
std::vector<std::string> values_of(unsigned member) { return {std::to_string(member)}; }
std::vector<std::string> values_of(const std::vector<std::string>& member) { return member; }

}  // namespace

std::filesystem::path translator_program() { return system::own_folder() / "cu2cl-translate"; }

system::Outcome run_translator(const TranslationRequest& request, const std::filesystem::path& log) {
    const std::filesystem::path translator = translator_program();
    if (!std::filesystem::exists(translator))
        throw std::runtime_error("this build has no translator; configure it with -DCU2CL_BUILD_TRANSLATOR=ON");
    std::vector<std::string> command{translator};
    TranslationRequest::for_each_member(request, [&](const std::string& key, const auto& member) {
        for (const std::string& value : values_of(member)) command.push_back(fmt::format("{}={}", key, value));
    });
    return system::run_program(command, log);
}

std::vector<std::string> known_targets() {
    const system::TemporaryFolder scratch;
    TranslationRequest request;
    request.product = "targets";
    if (run_translator(request, scratch.path() / "names").exit_status != 0)
        throw std::runtime_error("the translator does not start");
    return split_list(system::read_file(scratch.path() / "names").value(), " \n");
}

int translate_command(const TranslationRequest& request) {
    const system::Outcome outcome = run_translator(request);
    if (outcome.signal == 0) return outcome.exit_status;
    fmt::print(stderr, "cu2cl: error: the translator was ended while it worked on {}: {}\n",
               request.inputs.empty() ? request.database : fmt::to_string(fmt::join(request.inputs, ", ")),
               strsignal(outcome.signal));
    return exit_failure;
}

}  // namespace cu2cl::cli
