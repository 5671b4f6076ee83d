#include "board/fuse.hpp"

#include <algorithm>

#include "base/checksum.hpp"
#include "base/formatted.hpp"
#include "base/text.hpp"
#include "board/kernel_text.hpp"
#include "board/link.hpp"
#include "board/stream_mark.hpp"

namespace cu2cl::board {
namespace {

using format::ArgumentInfo;
using format::ArgumentKind;

constexpr std::size_t most_argument_bytes = 256;

/// The text is not as the translator writes a kernel that knows only global ids.
struct OtherShape {};

struct Loop {
    /// The statements before it.
    Tokens before;
    Tokens hints;
    Tokens head;

    const std::string& counter() const { return head[3].text; }
};

/// Takes the loop that ends `code` apart, and leaves its body there.
Loop open_loop(Tokens& code) {
    const auto part = [&](std::size_t first, std::size_t end) {
        return Tokens(code.begin() + static_cast<std::ptrdiff_t>(first),
                      code.begin() + static_cast<std::ptrdiff_t>(end));
    };
    if (code.empty() || !code.back().is("}")) throw OtherShape{};
    const std::size_t brace = partner(code, code.size() - 1);
    if (brace == 0 || !code[brace - 1].is(")")) throw OtherShape{};
    const std::size_t start = partner(code, brace - 1) - 1;
    if (!code.at(start).is("for") || !code[start + 3].text.starts_with("global_id_")) throw OtherShape{};
    std::size_t hints = start;
    while (hints > 0 && code[hints - 1].in_directive) --hints;
    Loop loop{part(0, hints), part(hints, start), part(start, brace)};
    code = part(brace + 1, code.size() - 1);
    return loop;
}

Names declared_in(TokenSpan statements) {
    Names names;
    for (std::size_t at = 1; at + 1 < statements.size(); ++at) {
        const Token& next = statements[at + 1];
        const bool follows_type =
            statements[at - 1].is_word() || statements[at - 1].is("*") || statements[at - 1].is(",");
        if (statements[at].is_word() && follows_type && (next.is("=") || next.is(";") || next.is("[") || next.is(",")))
            names.insert(statements[at].text);
        if (next.opens()) at = partner(statements, at + 1);
    }
    return names;
}

void erase_statement_with(Tokens& statements, const std::string& word) {
    const auto found = std::ranges::find(statements, word, &Token::text);
    if (found == statements.end()) return;
    auto first = found;
    while (first != statements.begin() && !(first - 1)->is(";")) --first;
    const auto last = std::ranges::find(found, statements.end(), ";", &Token::text);
    statements.erase(first, last == statements.end() ? last : last + 1);
}

void replace_subscripts(Tokens& code, const std::string& buffer, const std::string& element) {
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (!code[at].is(buffer) || (at > 0 && (code[at - 1].is(".") || code[at - 1].is("->")))) continue;
        if (at + 1 == code.size() || !code[at + 1].is("[")) throw OtherShape{};
        code[at].text = element;
        code.erase(code.begin() + static_cast<std::ptrdiff_t>(at + 1),
                   code.begin() + static_cast<std::ptrdiff_t>(partner(code, at + 1) + 1));
    }
}

std::string pointee_of(const Tokens& parameter) {
    const auto star = std::ranges::find(parameter, "*", &Token::text);
    if (star == parameter.begin() || std::ranges::count(parameter, "*", &Token::text) != 1) throw OtherShape{};
    return (star - 1)->text;
}

class Fuser {
public:
    Fuser(const std::vector<Stage>& stages, const std::vector<Link>& links) : stages_(stages), links_(links) {}

    Fused fuse() {
        std::string source = take_kernels_apart();
        for (std::size_t stage = 0; stage < stages_.size(); ++stage) add_stage(stage);
        source += kernel_text();
        manifest_.checksum = checksum(source);
        manifest_.kernels = {kernel_};
        Fused fused{std::move(source), format::manifest_text(manifest_), {}};
        for (const Link& link : links_) fused.links.push_back(positions_.at(link[0]));
        return fused;
    }

private:
    struct Parts {
        KernelText text;
        std::vector<Loop> loops;
    };

    /// Returns all that the kernels need.
    std::string take_kernels_apart() {
        std::vector<Unit> units;
        units.reserve(stages_.size());
        for (const Stage& stage : stages_)
            units.push_back({stage.manifest.source, Source(stage.source, stage.manifest.source), {stage.kernel.entry}});
        const Linked linked = link(units);
        if (linked.has_undefined_macros || linked.text.find("FP_CONTRACT") != std::string::npos) throw OtherShape{};
        Source all(linked.text, "the fused kernels");
        std::set<const Item*> kernels;
        for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
            const format::KernelInfo& info = stages_[stage].kernel;
            const Item* item = all.find_kernel(linked.kernels[stage].at(info.entry));
            std::optional<KernelText> text =
                item != nullptr ? KernelText::of(*item, info.arguments.size()) : std::nullopt;
            if (!text || !kernels.insert(item).second) throw OtherShape{};
            check_macros(*item, all, units[stage].source);
            Parts& parts = parts_.emplace_back(std::move(*text));
            parts.text.body.pop_back();
            for (std::size_t axis = 0; axis < info.loop_axes; ++axis) parts.loops.push_back(open_loop(parts.text.body));
            if (has_word(item->tokens, "return") || has_word(item->tokens, "goto")) throw OtherShape{};
        }
        std::string support = units[0].source.banner + "\n\n";
        for (const Item& item : all.items) {
            words_.merge(words_of(item.tokens));
            outer_names_.insert(item.names.begin(), item.names.end());
            if (!kernels.contains(&item)) support += text_of(item.tokens) + item.after + '\n';
        }
        return support;
    }

    /// At the end of the text, a kernel also sees the macros of the later files.
    static void check_macros(const Item& kernel, const Source& all, const Source& own) {
        for (const std::string& word : words_of(kernel.tokens)) {
            for (const std::size_t index : all.declarations_of(word)) {
                if (all.items[index].kind == Item::Kind::macro && own.declarations_of(word).empty()) throw OtherShape{};
            }
        }
    }

    const Link* link_of(StageArgument argument) const {
        const auto found =
            std::ranges::find_if(links_, [&](const Link& link) { return std::ranges::count(link, argument) > 0; });
        return found != links_.end() ? &*found : nullptr;
    }

    /// Whether it is the buffer of a link that an earlier stage fills, or that buffer's offset.
    bool is_handed_on(std::size_t stage, const ArgumentInfo& argument) const {
        const std::vector<ArgumentInfo>& all = stages_[stage].kernel.arguments;
        if (argument.kind != ArgumentKind::buffer && argument.kind != ArgumentKind::buffer_offset) return false;
        for (std::size_t index = 0; index < all.size(); ++index) {
            const Link* link = link_of({stage, index});
            if (link != nullptr && link->front().stage != stage && all[index].parameter == argument.parameter)
                return true;
        }
        return false;
    }

    /// The name of an earlier argument with the same size of the launch; empty if there is none.
    std::string same_size(const ArgumentInfo& argument) const {
        for (std::size_t index = 0; index < kernel_.arguments.size() && argument.is_launch_size(); ++index) {
            const ArgumentInfo& earlier = kernel_.arguments[index];
            if (earlier.kind == argument.kind && earlier.axis == argument.axis) return fused_.parameter_name(index);
        }
        return {};
    }

    void give_new_names(std::size_t stage) {
        auto& [text, loops] = parts_[stage];
        Names own;
        Renames renames;
        for (std::size_t index = 0; index < text.parameters.size(); ++index) {
            const std::string shared = same_size(stages_[stage].kernel.arguments[index]);
            if (shared.empty()) own.insert(text.parameter_name(index));
            if (!shared.empty()) renames[text.parameter_name(index)] = shared;
        }
        for (const Loop& loop : loops) own.merge(declared_in(loop.before));
        for (const std::string& name : own) {
            if (!outer_names_.insert(name).second) renames[name] = fresh_name(name, words_);
        }
        for (Tokens& parameter : text.parameters) rename(parameter, renames);
        for (Loop& loop : loops) {
            rename(loop.before, renames);
            rename(loop.head, renames);
        }
        rename(text.body, renames);
        for (format::CodeOrigin origin : stages_[stage].kernel.origins) {
            Tokens code = tokenize(origin.code);
            rename(code, renames);
            origin.code = text_of(code);
            kernel_.origins.push_back(std::move(origin));
        }
    }

    void add_stage(std::size_t stage) {
        give_new_names(stage);
        auto& [text, loops] = parts_[stage];
        const auto& [source, manifest, info] = stages_[stage];
        if (stage == 0) begin_manifest();
        if (manifest.fast_math != manifest_.fast_math || info.loop_axes != kernel_.loop_axes) throw OtherShape{};
        for (std::size_t axis = 0; axis < loops.size(); ++axis) {
            if (flat_text(loops[axis].head) != flat_text(parts_[0].loops[axis].head)) throw OtherShape{};
        }
        for (std::size_t index = 0; index < info.arguments.size(); ++index) {
            const std::string name = text.parameter_name(index);
            if (const Link* link = link_of({stage, index})) {
                if (link->front().stage == stage)
                    elements_[link] = {fresh_name(name + "_element", words_), pointee_of(text.parameters[index])};
                if (pointee_of(text.parameters[index]) != elements_.at(link).type) throw OtherShape{};
                replace_subscripts(text.body, name, elements_.at(link).name);
            }
            if (is_handed_on(stage, info.arguments[index])) {
                if (info.arguments[index].kind == ArgumentKind::buffer_offset)
                    erase_statement_with(loops[0].before, name);
            } else if (same_size(info.arguments[index]).empty()) {
                add_argument(stage, index);
            }
        }
        describe(stages_[stage]);
    }

    void begin_manifest() {
        const auto& [source, manifest, info] = stages_[0];
        manifest_ = manifest;
        manifest_.variables.clear();
        manifest_.left_out.clear();
        std::vector<std::string> names;
        names.reserve(stages_.size());
        for (const Stage& stage : stages_) names.push_back(stage.kernel.entry);
        kernel_.name = kernel_.cuda_name = kernel_.entry = fresh_name(join(names, "_"), words_);
        manifest_.source = join(names, " and ");
        kernel_.file = info.file;
        kernel_.line = info.line;
        kernel_.loop_axes = info.loop_axes;
        kernel_.distinct_buffers = true;
    }

    void add_argument(std::size_t stage, std::size_t index) {
        const format::KernelInfo& info = stages_[stage].kernel;
        ArgumentInfo argument = info.arguments[index];
        argument_bytes_ += argument.kind == ArgumentKind::value ? info.parameters[argument.parameter].size : 8;
        if (argument_bytes_ > most_argument_bytes) throw OtherShape{};
        argument.parameter += kernel_.parameters.size();
        argument.name = info.name + "." + argument.name;
        argument.stream.clear();
        positions_[{stage, index}] = kernel_.arguments.size();
        kernel_.arguments.push_back(std::move(argument));
        fused_.parameters.push_back(parts_[stage].text.parameters[index]);
    }

    void describe(const Stage& stage) {
        for (format::ParameterInfo parameter : stage.kernel.parameters) {
            parameter.name = stage.kernel.name + "." + parameter.name;
            kernel_.parameters.push_back(std::move(parameter));
        }
        for (format::VariableInfo variable : stage.manifest.variables) {
            variable.name = stage.kernel.name + "." + variable.name;
            variable.initial.reset();
            manifest_.variables.push_back(std::move(variable));
        }
        for (const format::TypeInfo& type : stage.manifest.types) {
            if (manifest_.find_type(type.name) == nullptr) manifest_.types.push_back(type);
        }
        kernel_.needs.insert(stage.kernel.needs.begin(), stage.kernel.needs.end());
        kernel_.uses_atomics = kernel_.uses_atomics || stage.kernel.uses_atomics;
    }

    std::string bound_text(std::size_t stage, const StreamMark::Bound& bound) const {
        const std::vector<ArgumentInfo>& arguments = stages_[stage].kernel.arguments;
        std::vector<std::string> factors;
        for (const std::size_t parameter : bound.parameters) {
            const auto found = std::ranges::find_if(arguments, [&](const ArgumentInfo& argument) {
                return argument.kind == ArgumentKind::value && argument.parameter == parameter;
            });
            if (found == arguments.end()) throw OtherShape{};
            factors.push_back(parts_[stage].text.parameter_name(static_cast<std::size_t>(found - arguments.begin())));
        }
        if (bound.constant != 1 || factors.empty()) factors.push_back(std::to_string(bound.constant));
        return join(factors, " * ");
    }

    /// Adds the lines that declare and load a link's element, and the one that stores it.
    void add_link(const Link& link, const std::string& indent, std::string& loads, std::string& stores) const {
        const auto [stage, index] = link[0];
        const format::KernelInfo& info = stages_[stage].kernel;
        const std::vector<StreamMark::Bound> bounds =
            StreamMark::of(info, info.arguments[index]).value_or(StreamMark{}).bounds;
        const std::vector<Loop>& loops = parts_[0].loops;
        std::vector<std::string> tests;
        tests.reserve(bounds.size());
        for (std::size_t axis = 0; axis < bounds.size(); ++axis)
            tests.push_back(loops[loops.size() - 1 - axis].counter() + " < " + bound_text(stage, bounds[axis]));
        const std::string guard = indent + (tests.empty() ? "" : "if (" + join(tests, " && ") + ") ");
        const std::string row =
            loops.size() == 2 ? loops[0].counter() + " * " + bound_text(stage, bounds.at(0)) + " + " : "";
        const std::string place = parts_[stage].text.parameter_name(index) + "[" + row + loops.back().counter() + "]";
        const auto& [name, type] = elements_.at(&link);
        loads += formatted("{}{} {};", indent, type, name);
        if (info.arguments[index].access != format::Access::write) loads += formatted("{}{} = {};", guard, name, place);
        stores +=
            formatted("{}{} = {};  {}", guard, place, name, store_note(kernel_.arguments[positions_.at(link[0])]));
    }

    std::string loop_body(const std::string& indent) const {
        std::string text;
        std::string stores;
        for (const Link& link : links_) add_link(link, indent, text, stores);
        for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
            const Tokens& body = parts_[stage].text.body;
            // A thread that has returned goes on to the next stage.
            const bool leaves = has_word(body, "continue");
            text += formatted("{}{}{{  // {}{}{}}}{}", indent, leaves ? "do " : "", stages_[stage].kernel.name,
                              replace_all(text_of(body), "\n", "\n    "), indent, leaves ? " while (false);" : "");
        }
        return text + stores;
    }

    std::string kernel_text() {
        std::string body;
        std::string indent = "\n    ";
        for (std::size_t axis = 0; axis < kernel_.loop_axes; ++axis, indent += "    ") {
            for (const Parts& parts : parts_) body += text_of(parts.loops[axis].before);
            const Loop& loop = parts_[0].loops[axis];
            const auto has_same_hints = [&](const Parts& parts) {
                return flat_text(parts.loops[axis].hints) == flat_text(loop.hints);
            };
            if (axis == 0) body += '\n';
            if (!loop.hints.empty() && std::ranges::all_of(parts_, has_same_hints))
                body += indent + std::string(trim(text_of(loop.hints)));
            body += indent + flat_text(loop.head) + " {";
        }
        body += loop_body(indent);
        for (std::size_t axis = 0; axis < kernel_.loop_axes; ++axis) body += indent.erase(indent.size() - 4) + "}";
        fused_.head = parts_[0].text.head;
        fused_.head.front().before =
            "\n// Consecutive launches in one loop. What one hands to the next stays in a variable.\n";
        fused_.head.back().text = kernel_.entry;
        fused_.body = tokenize(body + "\n");
        return fused_.text() + "\n";
    }

    struct Element {
        std::string name;
        std::string type;
    };

    const std::vector<Stage>& stages_;
    const std::vector<Link>& links_;
    std::vector<Parts> parts_;
    /// All that the text has, and those that the fused kernel's loop sees.
    Names words_;
    Names outer_names_;
    std::map<const Link*, Element> elements_;
    std::map<StageArgument, std::size_t> positions_;
    std::size_t argument_bytes_ = 0;
    KernelText fused_;
    format::Manifest manifest_;
    format::KernelInfo kernel_;
};

}  // namespace

std::optional<Fused> fuse(const std::vector<Stage>& stages, const std::vector<Link>& links) {
    try {
        return Fuser(stages, links).fuse();
    } catch (const OtherShape&) {
        return std::nullopt;
    }
}

std::string store_note(const format::ArgumentInfo& link) { return "// Stores " + link.name + "."; }

}  // namespace cu2cl::board
