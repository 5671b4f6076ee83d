#include "board/link.hpp"

#include <algorithm>
#include <utility>

#include "base/checksum.hpp"
#include "base/formatted.hpp"
#include "base/text.hpp"

namespace cu2cl::board {
namespace {

using Kind = Item::Kind;
using Positions = std::set<std::size_t>;

bool sets_contraction(const Item& item) { return item.kind == Kind::other && has_word(item.tokens, "FP_CONTRACT"); }

/// The items of a unit that go into the image, unless an earlier unit has the same.
Positions wanted_items(const Unit& unit) {
    Positions roots;
    for (std::size_t index = 0; index < unit.source.items.size(); ++index) {
        const Item& item = unit.source.items[index];
        if (item.kind == Kind::other || item.is_autorun()) roots.insert(index);
    }
    for (const std::string& kernel : unit.kernels) {
        Positions found = unit.source.declarations_of(kernel);
        if (found.empty()) fail("the kernel {} was not found in the text of {}", kernel, unit.label);
        roots.merge(found);
    }
    return unit.source.needed_by(roots);
}

/// Equal for two names only if they, and all that they need, are spelled alike.
std::string meaning_of(const Source& source, const std::string& name) {
    std::string text;
    bool computes = false;
    for (const std::size_t index : source.needed_by(source.declarations_of(name))) {
        const Item& item = source.items[index];
        for (const Token& token : item.tokens) text.append(token.text).append(" ");
        computes = computes || (item.kind != Kind::macro && item.tokens.back().is("}"));
        text += '\n';
    }
    for (const Item& item : source.items) {
        if (computes && sets_contraction(item)) text += flat_text(item.tokens);
    }
    return digest(text);
}

/// The translator's own first line is untrue of an image.
std::string users_part_of(const std::string& banner) {
    const bool is_ours = banner.starts_with("// Translated from");
    return std::string(
        trim(is_ours ? std::string_view(banner).substr(std::min(banner.find('\n'), banner.size())) : banner));
}

class Linker {
public:
    explicit Linker(const std::vector<Unit>& units) {
        for (const Unit& unit : units) {
            for (const Item& item : unit.source.items) words_.merge(words_of(item.tokens));
        }
        for (const Unit& unit : units) {
            if (unit.keeps_names) reserve_kernels(unit);
        }
    }

    void add(const Unit& unit) {
        const Source& source = unit.source;
        const Positions wanted = wanted_items(unit);
        std::string text = undefine_macros(source, wanted);
        if (std::exchange(has_set_contraction_, false)) text += "#pragma OPENCL FP_CONTRACT DEFAULT\n";
        Renames renames;
        Positions written = new_items(source, wanted, renames);
        for (const std::size_t index : Positions(written))
            written.insert(source.items[index].conditions.begin(), source.items[index].conditions.end());
        for (const std::size_t index : written) {
            const Item& item = source.items[index];
            Tokens tokens = item.tokens;
            if (is_only_called(item, unit)) drop_kernel_word(tokens);
            rename(tokens, renames);
            text += text_of(tokens) + item.after + '\n';
            has_set_contraction_ = has_set_contraction_ || sets_contraction(item);
        }
        Renames& kernels = linked.kernels.emplace_back();
        for (const std::string& kernel : unit.kernels)
            kernels[kernel] = renames.contains(kernel) ? renames[kernel] : kernel;
        if (text.empty()) return;
        const std::string banner = users_part_of(source.banner);
        const bool is_new_banner = !banner.empty() && banners_.insert(banner).second;
        linked.text += formatted("\n// ---- From {}\n\n{}{}\n", printable(unit.label),
                                 is_new_banner ? banner + "\n\n" : "", trim(text));
    }

    Linked linked;

private:
    /// A name as its unit has it, and its meaning.
    using Declared = std::pair<std::string, std::string>;

    void reserve_kernels(const Unit& unit) {
        for (const std::string& kernel : unit.kernels) {
            const bool is_new = names_.emplace(Declared{kernel, meaning_of(unit.source, kernel)}, kernel).second;
            if (is_new && !declared_.insert(kernel).second) {
                fail(
                    "two programs that the host builds itself have different kernels named {}, and one image can hold "
                    "only one; the second is {}",
                    kernel, unit.label);
            }
        }
    }

    /// A macro cannot be renamed, since it may stand in for a built-in or test whether it is defined.
    std::string undefine_macros(const Source& source, const Positions& wanted) {
        Names used;
        for (const std::size_t index : wanted) used.merge(words_of(source.items[index].tokens));
        std::string text;
        std::erase_if(macros_, [&](const auto& macro) {
            const auto& [name, meaning] = macro;
            if (!used.contains(name) || meaning == meaning_of(source, name)) return false;
            text += "#undef " + name + '\n';
            return linked.has_undefined_macros = true;
        });
        return text;
    }

    Positions new_items(const Source& source, const Positions& wanted, Renames& renames) {
        Positions fresh;
        std::map<std::string, bool> is_new;
        for (const std::size_t index : wanted) {
            const Item& item = source.items[index];
            if (item.kind == Kind::other) fresh.insert(index);
            for (const std::string& name : item.names) {
                if (!is_new.contains(name)) is_new[name] = declare(source, name, renames);
                if (is_new[name]) fresh.insert(index);
            }
        }
        return fresh;
    }

    /// False if an earlier unit has declared the same.
    bool declare(const Source& source, const std::string& name, Renames& renames) {
        const Positions items = source.declarations_of(name);
        const auto is_of = [&](Kind kind) {
            return [&, kind](std::size_t index) { return source.items[index].kind == kind; };
        };
        const Declared declared{name, meaning_of(source, name)};
        if (std::ranges::any_of(items, is_of(Kind::macro))) {
            // One that changes on the way has to do so again.
            const auto undefines = [&](std::size_t index) { return source.items[index].tokens[1].is("undef"); };
            return macros_.emplace(name, std::ranges::any_of(items, undefines) ? "" : declared.second).second;
        }
        // Without a definition it is the compiler's.
        if (!std::ranges::all_of(items, is_of(Kind::prototype))) {
            if (!names_.contains(declared))
                names_[declared] = declared_.insert(name).second ? name : fresh_name(name, words_);
            if (names_[declared] != name) renames[name] = names_[declared];
        }
        return written_.insert(declared).second;
    }

    /// A kernel that only its wrapper calls would be built a second time.
    static bool is_only_called(const Item& item, const Unit& unit) {
        const auto is_launched = [&](const std::string& name) { return unit.kernels.contains(name); };
        return item.kind == Kind::kernel && item.tokens[0].is("__kernel") && !item.is_autorun() &&
               !has_word(item.tokens, "__local") && std::ranges::none_of(item.names, is_launched);
    }

    static void drop_kernel_word(Tokens& tokens) {
        tokens[1].before = tokens[0].before;
        tokens.erase(tokens.begin());
    }

    /// Of all units, so that a new name is none of them.
    Names words_;
    Names declared_;
    Names banners_;
    std::map<Declared, std::string> names_;
    std::set<Declared> written_;
    /// The meanings of those that are defined at the end of the text so far.
    std::map<std::string, std::string> macros_;
    bool has_set_contraction_ = false;
};

}  // namespace

Linked link(const std::vector<Unit>& units) {
    Linker linker(units);
    for (const Unit& unit : units) linker.add(unit);
    return std::move(linker.linked);
}

}  // namespace cu2cl::board
