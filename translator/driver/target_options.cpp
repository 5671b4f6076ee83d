#include "driver/target_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "base/sizes.hpp"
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

unsigned read_count(const std::string& word, unsigned most) {
    const std::size_t equals = word.find('=');
    const std::uint64_t count = parse_count(word.substr(equals + 1)).value_or(0);
    if (count == 0 || count > most)
        throw UsageError(
            fmt::format("--fpga cannot take '{}'; {} is from 1 to {}", word, word.substr(0, equals), most));
    return static_cast<unsigned>(count);
}

void read_word(const std::string& word, FpgaChoice& choice) {
    constexpr unsigned most_copies = 1024, widest_simd = 16;
    constexpr std::uint64_t most_shared_bytes = 128 << 10;
    if (word == "single" || word == "ndrange") {
        choice.wants_ndrange = word == "ndrange";
        (choice.wants_ndrange ? choice.unroll : choice.simd) = 1;
    } else if (word == "aliased") {
        choice.buffers_may_alias = true;
    } else if (word.starts_with("unroll=")) {
        read_word("single", choice);
        choice.unroll = read_count(word, most_copies);
    } else if (word.starts_with("inner=")) {
        choice.inner_copies = read_count(word, most_copies);
    } else if (word.starts_with("simd=")) {
        choice.simd = read_count(word, widest_simd);
        read_word("ndrange", choice);
        if (!std::has_single_bit(choice.simd))
            throw UsageError(fmt::format("--fpga cannot take '{}'; simd is 1, 2, 4, 8 or 16", word));
    } else if (word.starts_with("shared=")) {
        choice.shared_bytes = parse_size(word.substr(word.find('=') + 1), "shared= of --fpga");
        if (choice.shared_bytes > most_shared_bytes)
            throw UsageError(fmt::format("--fpga cannot take '{}'; shared is at most 128K", word));
    } else if (choice.block = read_block(word); choice.block[0] == 0) {
        throw UsageError(
            fmt::format("--fpga does not know '{}'; use single, ndrange, aliased, unroll=N, simd=N, inner=N, "
                        "shared=BYTES, or a block of up to 1024 threads such as 16x16",
                        word));
    }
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

FpgaOption::FpgaOption(const std::string& text) : kernel(text.substr(0, text.find('='))) {
    if (kernel != text) words_ = split(text.substr(kernel.size() + 1), ',');
    if (kernel.empty() || words_.empty())
        throw UsageError("--fpga takes KERNEL=CHOICE, as in --fpga blur=ndrange,16x16");
    FpgaChoice alone;
    add_to(alone);
    const auto has = [&](const char* start) {
        return std::ranges::any_of(words_, [&](const std::string& word) { return word.starts_with(start); });
    };
    if ((has("single") || has("unroll=")) && (has("ndrange") || has("simd="))) {
        throw UsageError(fmt::format(
            "--fpga {} asks for two designs; unroll is for a single work-item, and simd for an NDRange", text));
    }
}

void FpgaOption::add_to(FpgaChoice& choice) const {
    for (const std::string& word : words_) read_word(word, choice);
}

std::vector<FpgaOption> fpga_options(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

}  // namespace cu2cl::driver
