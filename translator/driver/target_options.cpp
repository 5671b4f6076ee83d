#include "driver/target_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "pipeline/runner.hpp"

namespace cu2cl::driver {
namespace {

using passes::FpgaChoice;

/// Zeros unless `word` is a block that CUDA allows, such as 256 or 16x16.
std::array<unsigned, 3> read_block(const std::string& word) {
    constexpr unsigned max_threads = 1024;
    const std::vector<std::string> sizes = split(word, 'x');
    if (sizes.size() > 3 || join(sizes, "x") != word) return {};
    std::array<unsigned, 3> block{1, 1, 1};
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        const char* end = sizes[axis].data() + sizes[axis].size();
        const auto [stop, error] = std::from_chars(sizes[axis].data(), end, block[axis]);
        if (stop != end || error != std::errc() || block[axis] == 0 || block[axis] > max_threads) return {};
    }
    return block[0] * block[1] * block[2] <= max_threads ? block : std::array<unsigned, 3>{};
}

FpgaChoice read_choice(const std::vector<std::string>& words) {
    FpgaChoice choice;
    for (const std::string& word : words) {
        if (word == "single" || word == "ndrange") {
            choice.wants_ndrange = word == "ndrange";
        } else if (word == "aliased") {
            choice.buffers_may_alias = true;
        } else if (choice.block = read_block(word); choice.block[0] == 0) {
            throw UsageError(
                fmt::format("--fpga does not know '{}'; use single, ndrange, aliased, or a block of up to 1024 threads "
                            "such as 16x16",
                            word));
        }
    }
    return choice;
}

void check_dumped_pass(const std::string& wanted, const Forms& forms) {
    const std::size_t slash = wanted.find('/');
    Forms named = forms;
    if (slash != std::string::npos)
        std::erase_if(named, [&](const pipeline::Form* form) { return form->name() != wanted.substr(0, slash); });
    if (named.empty() && !wanted.starts_with("shared/"))
        throw UsageError(fmt::format("--dump-ir={} needs --target {}", wanted, wanted.substr(0, slash)));
    const std::vector<std::string> known = pipeline::pass_names(named);
    if (std::ranges::count(known, wanted.substr(slash + 1)) > 0) return;
    throw UsageError(fmt::format("these targets have no pass '{}'; their passes are: {}", wanted, join(known, ", ")));
}

}  // namespace

Forms requested_forms(const TranslationRequest& request) {
    std::vector<std::string> known;
    Forms requested;
    for (const pipeline::Form& form : pipeline::all_forms()) {
        const bool is_wanted =
            form.is_always_made || request.wants_usual_forms || std::ranges::count(request.targets, form.name()) > 0;
        if (is_wanted) requested.push_back(&form);
        known.push_back(form.name());
    }
    for (const std::string& name : request.targets) {
        if (std::ranges::count(known, name) > 0) continue;
        throw UsageError(fmt::format("there is no target '{}'; the targets are: {}", name, join(known, ", ")));
    }
    if (!request.fpga_choices.empty() && std::ranges::none_of(requested, &pipeline::Form::takes_fpga_choices)) {
        throw UsageError("--fpga needs --target intel-fpga");
    }
    if (!request.dump_ir.empty() && request.dump_ir != "all") check_dumped_pass(request.dump_ir, requested);
    return requested;
}

std::vector<std::pair<std::string, FpgaChoice>> requested_fpga_choices(const TranslationRequest& request) {
    std::vector<std::pair<std::string, FpgaChoice>> choices;
    for (const std::string& option : request.fpga_choices) {
        const std::vector<std::string> sides = split(option, '=');
        if (sides.size() != 2) throw UsageError("--fpga takes KERNEL=CHOICE, as in --fpga blur=ndrange,16x16");
        choices.emplace_back(sides[0], read_choice(split(sides[1], ',')));
    }
    return choices;
}

}  // namespace cu2cl::driver
