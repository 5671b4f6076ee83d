#include "board/specialise.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "board/fuse.hpp"
#include "board/kernel_text.hpp"

namespace cu2cl::board {
namespace {

using format::ArgumentInfo;
using format::ArgumentKind;

constexpr std::size_t warp_size = 32;
constexpr std::size_t least_local_bytes = 16;
constexpr std::size_t most_local_bytes = std::size_t{128} << 10U;

template <class Real>
std::string real_text(Real value, std::uint64_t bits) {
    constexpr bool is_float = sizeof(Real) == 4;
    if (!std::isfinite(value))
        return is_float ? formatted("as_float({:#x}u)", bits) : formatted("as_double({:#x}ul)", bits);
    const std::string digits = formatted("{}", value);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + (is_float ? "f" : "");
}

/// Replaces `NAME(...)` in one of their attributes, or else adds it before `place`.
void set_attribute(Tokens& tokens, const std::vector<std::string>& replaced, const std::string& attribute,
                   std::size_t place, const char* space_after) {
    const auto is_replaced = [&](const Token& token) { return std::ranges::count(replaced, token.text) > 0; };
    const auto found = std::ranges::find_if(tokens, is_replaced);
    Tokens added = tokens_of(found == tokens.end() ? "__attribute__((" + attribute + "))" : attribute);
    if (found == tokens.end()) {
        added[0].before = std::exchange(tokens[place].before, space_after);
    } else {
        place = static_cast<std::size_t>(found - tokens.begin());
        added[0].before = found->before;
        tokens.erase(found, tokens.begin() + static_cast<std::ptrdiff_t>(partner(tokens, place + 1) + 1));
    }
    tokens.insert(tokens.begin() + static_cast<std::ptrdiff_t>(place), added.begin(), added.end());
}

bool is_called(const Source& source, const Item& kernel, const std::string& name) {
    return std::ranges::any_of(source.items,
                               [&](const Item& item) { return &item != &kernel && calls(item.tokens, name); });
}

}  // namespace

class Specialiser::Editor {
public:
    Editor(Specialiser& owner, Source& source, const format::KernelInfo& info, const format::SeenLaunches& seen,
           KernelText text)
        : owner_(owner), source_(source), info_(info), seen_(seen), text_(std::move(text)) {}

    format::ImageFit edit(Item& item) {
        fit_block();
        fit_thread_slots();
        fit_local_memory();
        drop_stores();
        make_constants();
        item.tokens = tokens_of(text_.text());
        return fit_;
    }

private:
    bool is_wished(const std::vector<std::string>& wishes, std::size_t index) {
        const ArgumentInfo& argument = info_.arguments[index];
        const std::string own = argument.kind == ArgumentKind::value ? info_.parameters[argument.parameter].name
                                : argument.is_launch_size()          ? text_.parameter_name(index)
                                                                     : argument.name;
        bool is_named = false;
        for (const std::string& wish : wishes) {
            // In a fused kernel the name has its stage's before it.
            const bool is_of_kernel =
                wish.ends_with("." + own) && info_.answers_to(wish.substr(0, wish.size() - own.size() - 1));
            if (wish != own && !own.ends_with("." + wish) && !is_of_kernel) continue;
            owner_.granted_.insert(&wish);
            is_named = true;
        }
        return is_named;
    }

    /// Of an NDRange. The loops of the other designs take the block as arguments, which become constants.
    void fit_block() {
        if (seen_.blocks.size() != 1 || info_.loop_axes != 0 || info_.loops_over_block || info_.fixed_block) return;
        // A macro may hold another attribute for the size.
        const auto is_macro = [&](const Token& token) {
            return token.text != info_.entry && !source_.declarations_of(token.text).empty();
        };
        if (std::ranges::any_of(text_.head, is_macro)) return;
        fit_.block = *seen_.blocks.begin();
        set_attribute(text_.head, {"max_work_group_size", "reqd_work_group_size"},
                      formatted("reqd_work_group_size({}, {}, {})", fit_.block[0], fit_.block[1], fit_.block[2]), 0,
                      "\n");
    }

    void fit_thread_slots() {
        const std::set<std::size_t> definitions = source_.declarations_of(info_.threads_macro);
        if (definitions.size() != 1) return;
        Tokens& definition = source_.items[*definitions.begin()].tokens;
        if (definition.size() != 4 || !definition[3].is(std::to_string(info_.thread_slots))) return;
        std::size_t threads = 0;
        for (const auto& [x, y, z] : seen_.blocks) threads = std::max(threads, std::size_t{x} * y * z);
        // The lanes of a warp are read together.
        fit_.threads = std::min((threads + warp_size - 1) / warp_size * warp_size, info_.thread_slots);
        definition[3].text = std::to_string(fit_.threads);
    }

    /// Without the attribute, Intel's compiler builds 16 KiB. It takes only powers of two.
    void fit_local_memory() {
        for (std::size_t index = 0; index < info_.arguments.size(); ++index) {
            const ArgumentInfo& argument = info_.arguments[index];
            const bool is_dynamic = argument.kind == ArgumentKind::dynamic_shared;
            if (!is_dynamic && argument.kind != ArgumentKind::local) continue;
            const std::size_t asked = is_dynamic ? std::max(seen_.shared_bytes, least_local_bytes) : 0;
            const std::size_t bytes = std::bit_ceil(std::max<std::size_t>(asked + argument.size, 2));
            if (bytes > most_local_bytes) {
                fail("{} of {} needs {} bytes, and Intel's compiler gives an argument at most {}",
                     text_.parameter_name(index), info_.name, asked + argument.size, most_local_bytes);
            }
            if (is_dynamic) fit_.shared_bytes = bytes;
            set_attribute(text_.parameters[index], {"local_mem_size"}, formatted("local_mem_size({})", bytes), 1, " ");
        }
    }

    void drop_stores() {
        for (const auto& [index, use] : seen_.links) {
            const bool is_stated = is_wished(owner_.wishes_.streams, index);
            if (use.is_needed && !is_stated) continue;
            std::string body = text_of(text_.body);
            const std::string note = store_note(info_.arguments[index]);
            const std::size_t at = body.find(note + "\n");
            if (at == std::string::npos) continue;
            const std::size_t line = body.rfind('\n', at);
            text_.body = tokenize(body.erase(line, at + note.size() - line));
            fit_.streams[index] = !is_stated;
        }
    }

    void make_constants() {
        std::string declarations;
        for (const auto& [index, values] : seen_.values) {
            const bool is_asked_for = is_wished(owner_.wishes_.constants, index);
            if (is_asked_for && values.size() > 1) {
                fail("{} of {} cannot be a constant: it was {} and {}", text_.parameter_name(index), info_.name,
                     value_text(info_, index, *values.begin()), value_text(info_, index, *values.rbegin()));
            }
            if (values.size() != 1 || (!is_asked_for && info_.arguments[index].kind != ArgumentKind::block_size))
                continue;
            fit_.constants[index] = *values.begin();
            declarations += formatted("\n    {} = {};", flat_text(text_.parameters[index]),
                                      value_text(info_, index, *values.begin()));
        }
        for (auto constant = fit_.constants.rbegin(); constant != fit_.constants.rend(); ++constant)
            text_.parameters.erase(text_.parameters.begin() + static_cast<std::ptrdiff_t>(constant->first));
        text_.body = tokenize(declarations + text_of(text_.body));
    }

    Specialiser& owner_;
    Source& source_;
    const format::KernelInfo& info_;
    const format::SeenLaunches& seen_;
    KernelText text_;
    format::ImageFit fit_;
};

format::ImageFit Specialiser::specialise(Source& source, const format::ImageKernel& kernel) {
    if (!kernel.info) return {};
    const format::KernelInfo& info = *kernel.info;
    bool is_widened = false;
    for (const std::string& wish : wishes_.widened) {
        if (wish != "all" && !info.answers_to(wish)) continue;
        granted_.insert(&wish);
        is_widened = true;
    }
    Item* item = source.find_kernel(kernel.name);
    if (is_widened || item == nullptr || is_called(source, *item, kernel.name)) return {};
    std::optional<KernelText> text = KernelText::of(*item, info.arguments.size());
    return text ? Editor(*this, source, info, kernel.seen, std::move(*text)).edit(*item) : format::ImageFit{};
}

void Specialiser::check_wishes() const {
    const auto check = [&](const std::vector<std::string>& wishes, const char* flag, const char* kind) {
        for (const std::string& wish : wishes) {
            if (!granted_.contains(&wish)) fail("{} {} names no {} in the image", flag, wish, kind);
        }
    };
    check(wishes_.constants, "--constant", "scalar argument of a kernel");
    check(wishes_.streams, "--stream", "buffer between fused kernels");
    check(wishes_.widened, "--widen", "kernel");
}

std::string value_text(const format::KernelInfo& kernel, std::size_t argument, const std::string& bytes) {
    const ArgumentInfo& info = kernel.arguments.at(argument);
    const std::string type = info.is_launch_size() ? "u32" : kernel.parameters.at(info.parameter).type;
    const std::vector<std::byte> raw = from_hex(bytes).value_or(std::vector<std::byte>());
    std::uint64_t bits = 0;
    if (raw.empty() || raw.size() > sizeof bits) fail("an argument of {} has a damaged value", kernel.name);
    std::memcpy(&bits, raw.data(), raw.size());
    if (type == "f32") return real_text(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), bits);
    if (type == "f64") return real_text(std::bit_cast<double>(bits), bits);
    if (!type.starts_with('i')) return std::to_string(bits) + (raw.size() == sizeof bits ? "ul" : "");
    const std::size_t unused = 8 * (sizeof bits - raw.size());
    const std::int64_t value = static_cast<std::int64_t>(bits << unused) >> unused;
    return value == std::numeric_limits<std::int64_t>::min() ? "LONG_MIN" : std::to_string(value);
}

}  // namespace cu2cl::board
