#include "writers/opencl/statements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "ir/query.hpp"
#include "writers/opencl/spelling.hpp"

namespace cu2cl::writers {
namespace {

using ir::Stmt;
using Kind = Stmt::Kind;

/// One line for each run of variables of one type. A pointer stands alone, since `*` binds to the name.
std::vector<std::string> spell_declarations(const Stmt& stmt) {
    std::vector<std::string> lines;
    std::string shared_start;
    for (const auto& [variable, initializer] : stmt.declarators) {
        const ir::Type& base = *ir::innermost(variable->type);
        const std::string start = base.is_pointer() ? "" : spell_declaration(base, "", ir::space_of(variable->storage));
        const std::string whole = spell_variable(*variable, initializer);
        if (!start.empty() && start == shared_start) {
            lines.back() += "," + whole.substr(start.size());
        } else {
            lines.push_back(whole);
        }
        shared_start = start;
    }
    return lines;
}

/// A statement that fits on one line, with its semicolon; else empty.
std::string spell_simple(const Stmt& stmt) {
    switch (stmt.kind) {
    case Kind::Expression: return spell(*stmt.value) + ";";
    case Kind::Return: return stmt.value ? "return " + spell(*stmt.value) + ";" : "return;";
    case Kind::Break: return "break;";
    case Kind::Continue: return "continue;";
    case Kind::Goto: return "goto " + stmt.label + ";";
    default: return {};
    }
}

std::string spell_condition(const ir::Expr& condition) {
    const ir::Expr& shown = condition.is(ir::Expr::Kind::Cast) && condition.implicit ? condition[0] : condition;
    const ir::Expr& bare = ir::without_parens(shown);
    return bare.is(ir::Expr::Kind::Assign) ? "(" + spell(bare) + ")" : spell(bare);
}

class StatementWriter {
public:
    explicit StatementWriter(CodeWriter& out) : out_(out) {}

    void indented(const ir::Block& block) {
        out_.indent(1);
        for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
            const auto next =
                std::find_if(stmt + 1, block.end(), [](const Stmt& other) { return !other.is(Kind::Empty); });
            write(*stmt, next == block.end() || next->is(Kind::Declaration));
        }
        out_.indent(-1);
    }

private:
    /// In C, a label needs a statement after it, and a declaration is none.
    void label(const std::string& text, bool needs_statement) {
        out_.indent(-1);
        out_.line(text + (needs_statement ? ":;" : ":"));
        out_.indent(1);
    }

    void write(const Stmt& stmt, bool ends_statements) {
        out_.leading(stmt.trivia);
        if (stmt.is_loop() && !stmt.is(Kind::For)) write_hints(stmt.hints);
        switch (stmt.kind) {
        case Kind::Empty: return;
        case Kind::Declaration: {
            const std::vector<std::string> lines = spell_declarations(stmt);
            for (const std::string& one : lines)
                out_.line(one + ";", &one == &lines.back() ? stmt.trivia.trailing : "");
            return;
        }
        case Kind::Block: return braced("", stmt.body, "}");
        case Kind::If: return write_if(stmt);
        case Kind::For: return write_for(stmt);
        case Kind::While: return controlled("while (" + spell_condition(*stmt.value) + ")", stmt);
        case Kind::DoWhile: return braced("do ", stmt.body, "} while (" + spell_condition(*stmt.value) + ");");
        case Kind::Switch: return braced("switch (" + spell(*stmt.value) + ") ", stmt.body, "}");
        case Kind::Case: return label("case " + spell(*stmt.value), ends_statements);
        case Kind::Default: return label("default", ends_statements);
        case Kind::Label: return label(stmt.label, ends_statements);
        default: return out_.line(spell_simple(stmt), stmt.trivia.trailing);
        }
    }

    void write_hints(const ir::LoopHints& hints) {
        if (hints.unroll == ir::LoopHints::fully) {
            out_.unbroken_line("#pragma unroll");
        } else if (hints.unroll) {
            out_.unbroken_line(fmt::format("#pragma unroll {}", *hints.unroll));
        }
        if (hints.coalesces != 0) out_.unbroken_line(fmt::format("#pragma loop_coalesce {}", hints.coalesces));
        if (hints.is_independent) out_.unbroken_line("#pragma ivdep");
        if (hints.vectorises) out_.unbroken_line("CU2CL_VECTORISE");
    }

    void braced(const std::string& head, const ir::Block& body, const std::string& tail) {
        out_.line(head + "{");
        indented(body);
        out_.line(tail);
    }

    /// A head and its body, with braces unless the user had none and the body is still one statement.
    void controlled(const std::string& head, const Stmt& stmt) {
        const Stmt* only = stmt.body.size() == 1 && !stmt.braced ? stmt.body.data() : nullptr;
        if (only && only->is(Kind::Block)) return braced(head + " ", only->body, "}");
        const std::string simple = only ? spell_simple(*only) : "";
        if (simple.empty() || !only->trivia.leading.empty()) return braced(head + " ", stmt.body, "}");
        constexpr std::size_t room = 104;
        if (stmt.same_line && head.size() + simple.size() < room)
            return out_.line(head + " " + simple, only->trivia.trailing);
        out_.line(head);
        indented(stmt.body);
    }

    void write_if(const Stmt& stmt) {
        std::string head = "if (" + spell_condition(*stmt.value) + ")";
        if (stmt.otherwise.empty()) return controlled(head, stmt);
        for (const Stmt* branch = &stmt;;) {
            out_.line(head + " {");
            indented(branch->body);
            const ir::Block& rest = branch->otherwise;
            if (rest.empty()) return out_.line("}");
            if (rest.size() > 1 || !rest[0].is(Kind::If) || !rest[0].trivia.leading.empty())
                return braced("} else ", rest, "}");
            branch = rest.data();
            head = "} else if (" + spell_condition(*branch->value) + ")";
        }
    }

    void write_for(const Stmt& stmt) {
        std::vector<std::string> first;
        for (const Stmt& init : stmt.init) {
            for (std::string& one :
                 init.is(Kind::Declaration) ? spell_declarations(init) : std::vector{spell(*init.value)}) {
                first.push_back(std::move(one));
            }
        }
        // Variables of different types cannot share the head.
        const bool is_scoped = first.size() > 1;
        if (is_scoped) {
            out_.line("{");
            out_.indent(1);
            for (const std::string& one : std::exchange(first, {})) out_.line(one + ";");
        }
        write_hints(stmt.hints);
        controlled(
            fmt::format("for ({};{};{})", first.empty() ? "" : first[0],
                        stmt.value ? " " + spell_condition(*stmt.value) : "", stmt.step ? " " + spell(*stmt.step) : ""),
            stmt);
        if (!is_scoped) return;
        out_.indent(-1);
        out_.line("}");
    }

    CodeWriter& out_;
};

std::string spell_parameter(const ir::Variable& parameter) {
    using Exclusive = ir::Variable::Exclusive;
    std::string qualifiers = parameter.exclusive == Exclusive::Always       ? "restrict "
                             : parameter.exclusive == Exclusive::IfDistinct ? "CU2CL_RESTRICT "
                                                                            : "";
    if (parameter.is_aligned_buffer) qualifiers += "CU2CL_ALIGNED ";
    std::string text = spell_declaration(*parameter.type, qualifiers + parameter.name);
    if (parameter.local_bytes == 0) return text;
    return text.insert(text.find(' '), fmt::format(" __attribute__((local_mem_size({})))", parameter.local_bytes));
}

}  // namespace

std::string attribute_of(const ir::Function& kernel) {
    const auto& [x, y, z] = kernel.largest_group;
    switch (kernel.grouping) {
    case ir::Grouping::Bounded: return fmt::format("__attribute__((max_work_group_size({}, {}, {})))", x, y, z);
    case ir::Grouping::Fixed: return fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))", x, y, z);
    case ir::Grouping::OneGroupABlock: return "CU2CL_ONE_GROUP_A_BLOCK";
    case ir::Grouping::OneItemABlock: return "CU2CL_ONE_ITEM_A_BLOCK";
    case ir::Grouping::SingleWorkItem: return "__attribute__((max_global_work_dim(0)))";
    default: return {};
    }
}

std::string spell_variable(const ir::Variable& variable, const std::optional<ir::Expr>& initializer) {
    std::string text = spell_declaration(*variable.type, variable.name, ir::space_of(variable.storage));
    if (variable.alignment != 0) text += fmt::format(" __attribute__((aligned({})))", variable.alignment);
    return initializer ? text + " = " + spell_initializer(*initializer) : text;
}

void write_function(CodeWriter& out, const ir::Function& function) {
    std::vector<std::string> parameters;
    parameters.reserve(function.parameters.size());
    for (const ir::Variable* parameter : function.parameters) parameters.push_back(spell_parameter(*parameter));
    const std::string declarator = function.name + "(" + (parameters.empty() ? "void" : join(parameters, ", ")) + ")";
    if (function.variant != 0) out.unbroken_line(fmt::format("#if CU2CL_BUILDS({})", function.variant));
    out.leading(function.trivia);
    if (function.is_kernel && function.grouping != ir::Grouping::Any) out.line(attribute_of(function));
    if (function.vector_width != 0)
        out.line(fmt::format("__attribute__((num_simd_work_items({})))", function.vector_width));
    const char* start = function.is_kernel ? "__kernel " : function.is_static ? "static " : "";
    out.line(start + spell_declaration(*function.result, declarator) + " {");
    StatementWriter(out).indented(function.body);
    out.line("}");
    if (function.variant != 0) out.unbroken_line("#endif");
}

}  // namespace cu2cl::writers
