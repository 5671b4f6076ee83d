#include "frontend/ptx/translate.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "frontend/ptx/instruction.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::frontend::ptx {
namespace {

using Kind = Statement::Kind;

/// PTX has a register for each operand. A variable of C's can serve as one if nothing else names it.
ir::Block separate_operands(const Assembly& assembly, Frame& frame) {
    const std::size_t outputs = assembly.is_read.size();
    ir::Block results;
    for (std::size_t i = 0; i < frame.operands.size(); ++i) {
        const ir::Expr& operand = assembly.operands[i];
        const ir::Variable* variable = ir::as_printed(operand).variable;
        const bool is_plain = variable && variable->storage == ir::Storage::Automatic && !variable->type->is_volatile;
        if (i >= outputs) {
            if (!is_plain && !ir::is_constant_expression(operand)) frame.operands[i] = frame.held(operand, "operand");
            continue;
        }
        const auto names_it = [&](const ir::Expr& other) {
            return ir::any_expr(other, [&](const ir::Expr& part) { return part.variable == variable; });
        };
        if (is_plain && std::ranges::count_if(assembly.operands, names_it) == 1) continue;
        frame.operands[i] = frame.held(assembly.is_read[i] ? operand : ir::zero(operand.type), "result");
        results.push_back(ir::statement(ir::assign(operand, frame.operands[i])));
    }
    return results;
}

void declare_registers(const Statement& statement, Frame& frame) {
    const ir::TypeRef type = type_named(statement.parts[0]);
    require(type && statement.parts.size() == 1);
    const auto declare = [&](const std::string& name) {
        const std::string identifier = join(words_in(name), "_");
        require(!identifier.empty() && (identifier[0] < '0' || identifier[0] > '9'));
        frame.registers.scopes.back()[name] = frame.new_variable(type, identifier).variable;
    };
    for (const Words& argument : statement.arguments) {
        // `r<3>` stands for r0, r1 and r2.
        const Words range = split_list(argument[0], "<>");
        require(!range.empty());
        if (range.size() == 1) declare(range[0]);
        constexpr std::int64_t most = 4096;
        require(range.size() == 1 || number(range[1]) <= most);
        for (std::int64_t i = 0; range.size() > 1 && i < number(range[1]); ++i) declare(range[0] + std::to_string(i));
    }
}

void add_statement(const Statement& statement, Frame& frame) {
    switch (statement.kind) {
    case Kind::Open: frame.registers.scopes.emplace_back(); return;
    case Kind::Close: require(frame.registers.scopes.size() > 1); return frame.registers.scopes.pop_back();
    case Kind::Registers: return declare_registers(statement, frame);
    case Kind::Label:
        frame.code.emplace_back(ir::make(ir::Stmt::Kind::Label)).label = frame.labels.at(statement.parts[0]);
        return;
    case Kind::Instruction: break;
    }
    if (statement.guard.empty()) return Instruction(statement, frame).translate();
    ir::Block before = std::exchange(frame.code, {});
    Instruction(statement, frame).translate();
    before.push_back(ir::if_then(frame.value(statement.guard, type_named("pred")), std::move(frame.code)));
    frame.code = std::move(before);
}

/// Moves those of the frame that later statements can name to the top of the function.
ir::Block declarations_of(const Frame& frame, ir::Function& function) {
    std::set<const ir::Variable*> lasting;
    for (const auto& scope : frame.registers.scopes) {
        for (const auto& [name, variable] : scope) lasting.insert(variable);
    }
    ir::Block own;
    for (ir::Variable* variable : frame.variables)
        (lasting.contains(variable) ? function.body : own).push_back(ir::declare(variable));
    return own;
}

}  // namespace

std::optional<ir::Block> translate(const Assembly& assembly, ir::Module& module, ir::Function& function,
                                   Registers& registers) {
    Frame frame{module, registers, assembly.operands};
    try {
        const std::vector<Statement> statements = statements_in(assembly.text);
        for (const Statement& statement : statements) {
            if (statement.kind != Kind::Label) continue;
            const std::string own =
                join(words_in(statement.parts[0]), "_") + "_" + std::to_string(++frame.registers.labels);
            require(frame.labels.emplace(statement.parts[0], own).second);
        }
        const bool is_single = std::ranges::count(statements, Kind::Instruction, &Statement::kind) <= 1;
        const ir::Block results = is_single ? ir::Block() : separate_operands(assembly, frame);
        for (const Statement& statement : statements) add_statement(statement, frame);
        ir::append(frame.code, results);
    } catch (const NotPortable&) {
        return {};
    }
    ir::Block code = declarations_of(frame, function);
    registers = std::move(frame.registers);
    if (code.empty() && frame.labels.empty()) return std::move(frame.code);
    ir::append(code, std::move(frame.code));
    return ir::Block{ir::make(ir::Stmt::Kind::Block, {}, std::move(code))};
}

bool shares_state(const std::string& text, const Registers& registers) {
    const Words words = words_in(text);
    for (const auto& scope : registers.scopes) {
        for (const auto& [name, variable] : scope) {
            if (std::ranges::count(words, variable->name) > 0) return true;
        }
    }
    bool is_set = false;
    bool is_unread = false;
    for (const std::string& word : words) {
        const bool reads = word == "addc" || word == "subc" || word == "madc";
        if (reads && !is_set) return true;
        if (reads) is_unread = false;
        if (word == "cc") is_set = is_unread = true;
    }
    return is_unread || std::ranges::count(text, '{') != std::ranges::count(text, '}');
}

}  // namespace cu2cl::frontend::ptx
