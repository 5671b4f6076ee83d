// Writes a plan as CUDA. Where the plan allows, it writes a run of steps several times, for different lanes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <sstream>

#include "steps.hpp"

namespace random_kernels {
namespace {

using Run = std::span<const Step>;

/// Larger kernels take longer to build, and find no more.
constexpr std::size_t most_characters = 5000;

bool mentions(const std::string& code, const std::string& name) {
    const auto is_letter = [&](std::size_t at) {
        return at < code.size() && (std::isalnum(code[at]) || code[at] == '_');
    };
    for (std::size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1))
        if (!is_letter(at - 1) && !is_letter(at + name.size())) return true;
    return false;
}

std::string indented(const std::string& code) {
    std::istringstream lines(code);
    std::string out;
    std::size_t depth = 0;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with('}')) --depth;
        out.append(4 * depth, ' ').append(line) += '\n';
        if (line.ends_with('{')) ++depth;
    }
    return out;
}

class Writer {
public:
    Writer(Dice& dice, const Plan& plan, unsigned seed) : dice_(dice), plan_(plan), seed_(seed) {}

    std::string kernel() {
        const std::string body = sequence(plan_.steps, {}) + result;
        const unsigned threads = plan_.launch.threads();
        std::string opening;
        if (mentions(body, "h0"))
            opening += "unsigned h0 = threads - warp * 32 < 32 ? (1u << threads % 32) - 1 : 0xffffffffu;\n";
        if (mentions(body, "cells")) {
            // A thread that has returned leaves its cell to be read.
            opening += fmt::format("__shared__ unsigned cells[{}];\ncells[t] = t;\n", threads);
        }
        if (mentions(body, "board")) {
            opening += fmt::format(
                "__shared__ unsigned board[{0}];\nfor (unsigned j = t; j < {0}; j += threads) board[j] = 0;\n"
                "__syncthreads();\n",
                plan_.board_words);
        }
        const std::string state =
            "unsigned a = in[block * threads + t], b = t * 2654435761u >> 7, list[3] = {1, t, a};\n"
            "unsigned long long w = a * 0x100000003ull;\n";
        return indented(helpers_ + fmt::format("__global__ void k{}{} {{\n", seed_, parameters) +
                        with_indices(state + opening + body) + "}\n");
    }

private:
    static constexpr const char* result =
        "out[block * threads + t] = a + 3 * b + fold(w) + list[0] + 5 * list[1] + 7 * list[2];\n";

    struct Context {
        Words variables{"h0"};
        std::string on_break{}, on_continue{};
        bool in_helper = false;
        /// Whether the steps are the last of a helper.
        bool ends_helper = false;
        int copies = 1;
        int wrappers = 0;
    };

    /// Declares the indices that the code uses, before it.
    std::string with_indices(std::string code) {
        const auto& [x, y, z] = plan_.launch.block;
        const std::string thread = z > 1   ? "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x"
                                   : y > 1 ? dice_.pick({"threadIdx.y * blockDim.x + threadIdx.x",
                                                         fmt::format("threadIdx.x + {} * threadIdx.y", x)})
                                           : "threadIdx.x";
        const std::string count = z > 1   ? "blockDim.x * blockDim.y * blockDim.z"
                                  : y > 1 ? "blockDim.x * blockDim.y"
                                          : "blockDim.x";
        const bool has_rows = x == 32 && z == 1 && dice_.one_in(2);
        const std::vector<Words> indices{
            {"warp", has_rows ? "threadIdx.y" : dice_.pick({"t / 32", "t >> 5", "t / warpSize"})},
            {"lane", has_rows ? "threadIdx.x" : dice_.pick({"t % 32", "t & 31", "t % warpSize"})},
            {"block", plan_.launch.grid[1] > 1 ? "blockIdx.y * gridDim.x + blockIdx.x" : "blockIdx.x"},
            {"threads", dice_.pick({count, std::to_string(plan_.launch.threads())})},
            {"t", thread}};
        for (const Words& index : indices)
            if (mentions(code, index[0])) code.insert(0, spell("const unsigned $0 = $1;\n", index));
        return code;
    }

    std::string value(const Context& context) {
        // The lanes of a group are out of date for a while after a return, but the same in every run.
        const std::string known = dice_.pick(context.variables);
        return dice_.pick({"a", "b", "a", "b", "(a + t)", "(a ^ b >> 3)", "(b * 5 + lane)", "list[a % 3]", "(a >> 9)",
                           "in[t + 3]", "(unsigned)(w >> 29)", "(b + " + known + ")", "(t * 7 + " + known + ")"});
    }

    /// Some look as if a warp agreed on them, and some do agree in blocks of other shapes.
    std::string parting(const Context& context) {
        return own(dice_.pick({"lane < 16", "t & 1", "lane == 0", "t % 3 == 1", "@c", "@c", "threadIdx.x / 32 == 0",
                               "threadIdx.x < 32", "threadIdx.y & 1", "(t + 8) / 32 == 1", "t < 40"}),
                   context);
    }

    std::string own(const std::string& form, const Context& context) {
        return Dice::fill(form, '@', [&](char mark) { return own(mark, context); });
    }

    std::string own(char mark, const Context& context) {
        switch (mark) {
        case 'v': return value(context);
        case 'c': return own(dice_.pick({"(@v & 4) != 0", "@v % 3 != 0", "@v % 7 < 2"}), context);
        case 'p': return dice_.pick({"a", "b", "a", "b", "w", "list[b % 3]", "list[1]"});
        case 'l': return parting(context);
        case 'u': return dice_.pick({"a = a * 5 + fold(r);", "b += fold(r);", "w = w * 3 + (unsigned long long)r;"});
        case 'B': return context.on_break;
        case 'C': return context.on_continue;
        case 'R': return context.in_helper ? "return true;" : fmt::format("{{\n{}return;\n}}", result);
        default: throw std::logic_error(fmt::format("no mark @{}", mark));
        }
    }

    /// Work that a thread does alone.
    std::string filler(const Context& context) {
        if (!dice_.one_in(4)) return "";
        return own(dice_.pick({"@p += @v;\n", "@p ^= @v * 9;\n", "if (@c) @p -= @v;\n",
                               "for (unsigned j = 0; j < t % 3; j++) b = b * 3 + j;\n"}),
                   context);
    }

    std::string write(const Step& step, const Context& context) {
        Context inside = context;
        inside.variables.insert(inside.variables.end(), step.declares.begin(), step.declares.end());
        inside.ends_helper = false;
        const std::string label = std::to_string(++labels_);
        return Dice::fill(dice_.pick(step.forms) + "\n", '@', [&](char mark) {
            switch (mark) {
            case '#': return std::string(label);
            case '0':
            case '1': return sequence(step.parts[mark - '0'], inside);
            case 'L': inside.on_break = "break;", inside.on_continue = "continue;"; break;
            case 'G': inside.on_break = "goto end" + label + ";", inside.on_continue = "goto next" + label + ";"; break;
            default: return own(mark, context);
            }
            return sequence(step.parts[0], inside);
        });
    }

    std::string sequence(Run steps, const Context& context) {
        std::string out;
        while (!steps.empty()) {
            out += filler(context);
            const bool wraps = context.wrappers < 4 && dice_.one_in(plan_.together == Together::nobody ? 2 : 4);
            const std::size_t count = wraps ? 1 + dice_.below(steps.size()) : 1;
            Context inside = context;
            inside.ends_helper = context.ends_helper && count == steps.size();
            out += wraps ? wrapped(steps.first(count), inside) : write(steps.front(), inside);
            steps = steps.subspan(count);
        }
        return out;
    }

    std::string wrapped(Run steps, Context context) {
        ++context.wrappers;
        const bool jumps = std::ranges::any_of(steps, &Step::jumps);
        const bool may_part =
            plan_.together == Together::nobody && context.copies < 4 &&
            std::ranges::all_of(steps, [](const Step& step) { return step.needs == Together::nobody; });
        if (may_part && !dice_.one_in(4)) return apart(steps, context, jumps);
        if (!jumps && !dice_.one_in(3)) return helper(steps, context);
        // Values, pointers and destructors that outlive the meetings.
        context.ends_helper = false;
        return around(
            dice_.pick({"{\nconst unsigned kept = @v;\n@0b += kept;\n}\n",
                        "{\nunsigned *kept = @c ? &a : list + t % 3;\n@0*kept += 11;\n}\n",
                        "{\nGuard guard(b, @v);\n@0}\n", "{\nunsigned kept[2] = {@v, @v};\n@0a ^= kept[b % 2];\n}\n"}),
            context, [&] { return sequence(steps, context); });
    }

    template <class Body>
    std::string around(const std::string& form, const Context& context, Body body) {
        const std::string label = std::to_string(++labels_);
        return Dice::fill(form, '@', [&](char mark) {
            return mark == '0' ? body() : mark == '#' ? label : own(mark, context);
        });
    }

    /// Each lane takes one of several ways through the same steps.
    std::string apart(Run steps, Context context, bool jumps) {
        context.copies *= 2;
        Words forms{"if (@l) {\n@0} else {\n@0}\n", "if (@l) {\n@0} else if (@l) {\n@0} else {\n@0}\n",
                    "{\nconst bool early = @l;\nif (early) {\n@0}\nb += 7;\nif (!early) {\n@0}\n}\n"};
        if (!jumps) {
            forms.insert(forms.end(),
                         {"switch (@v % 4) {\ncase 0: {\n@0}\nbreak;\ncase 3:\na++;\ndefault: {\n@0}\n}\n",
                          "do {\nif (@l) {\n@0break;\n}\n@0} while (false);\n",
                          "for (unsigned j = 0, turn = @v % 3; j < 3; j++) {\nif (j != turn) continue;\n@0}\n"});
        }
        if (plan_.has_gotos)
            forms.insert(forms.end(), 3,
                         "{\nif (@l) goto other@#;\n{\n@0}\ngoto joined@#;\nother@#: {\n@0}\njoined@#:;\n}\n");
        if (context.ends_helper) forms.insert(forms.end(), 3, "if (@l) {\n@0return false;\n}\n@0");
        context.ends_helper = false;
        if (!jumps && dice_.one_in(4)) {
            const std::string call = helper(steps, context);
            return around(dice_.pick(forms), context, [&] { return std::string(call); });
        }
        return around(dice_.pick(forms), context, [&] { return sequence(steps, context); });
    }

    /// Moves the steps into a function, which returns whether the thread is to end.
    std::string helper(Run steps, const Context& context) {
        Context inside = context;
        inside.in_helper = inside.ends_helper = true;
        const std::string body = sequence(steps, inside);
        std::string call = dice_.one_in(6) ? "[&] {\n" + body + "return false;\n}()" : function(body, context);
        return mentions(body, "return true") ? "if (" + call + ") " + own('R', context) + "\n" : call + ";\n";
    }

    std::string function(const std::string& body, const Context& context) {
        std::vector<Words> known{{"unsigned &", "a"},      {"unsigned &", "b"},        {"unsigned long long &", "w"},
                                 {"unsigned *", "list"},   {"unsigned *", "cells"},    {"unsigned *", "board"},
                                 {"unsigned *", "common"}, {"const unsigned *", "in"}, {"int ", "n"}};
        for (const std::string& name : context.variables)
            known.push_back({name[0] == 'h' ? "unsigned &" : "unsigned ", name});
        Words declared, passed;
        for (const Words& variable : known) {
            if (!mentions(body, variable[1])) continue;
            declared.push_back(variable[0] + variable[1]);
            passed.push_back(variable[1]);
        }
        const std::string name = fmt::format("f{}_{}", seed_, ++labels_);
        const std::string inlining = dice_.pick({"", "", "", "__forceinline__ ", "__noinline__ "});
        helpers_ += fmt::format("__device__ {}bool {}({}) {{\n{}return false;\n}}\n", inlining, name,
                                fmt::join(declared, ", "), with_indices(body));
        return fmt::format("{}({})", name, fmt::join(passed, ", "));
    }

    Dice& dice_;
    const Plan& plan_;
    unsigned seed_;
    std::string helpers_;
    unsigned labels_ = 0;
};

}  // namespace

Kernel meeting_kernel(unsigned seed) {
    for (Dice dice(seed);;) {
        const Plan plan = make_plan(dice);
        std::string code = Writer(dice, plan, seed).kernel();
        if (code.size() <= most_characters) return {std::move(code), plan.launch};
    }
}

}  // namespace random_kernels
