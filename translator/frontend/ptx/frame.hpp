// The operands and registers of one asm statement, and the code that it has become so far.
#pragma once

#include "frontend/ptx/syntax.hpp"
#include "frontend/ptx/translate.hpp"
#include "ir/build.hpp"

namespace cu2cl::frontend::ptx {

/// For `u32` and the like; null for any other word. An `f16` is its bits.
ir::TypeRef type_named(const std::string& suffix);

/// A register's bits as another type.
ir::Expr as(const ir::TypeRef& type, ir::Expr bits);

/// A call of the row `name`, which must exist for these types.
ir::Expr row(const std::string& name, const ir::TypeRef& result, std::vector<ir::Expr> arguments);

struct Frame {
    /// The operand or register of that name.
    ir::Expr named(const std::string& word) const;
    /// Also of a literal or a special register.
    ir::Expr value(const std::string& word, const ir::TypeRef& type);
    void assign(const std::string& word, ir::Expr result);
    void run(ir::Expr effect) { code.push_back(ir::statement(std::move(effect))); }

    ir::Expr new_variable(const ir::TypeRef& type, const std::string& name);
    /// A new variable, which gets the value now.
    ir::Expr held(ir::Expr content, const std::string& name);
    /// `content`, or a copy if assigning to the targets one by one could change it.
    ir::Expr kept_from(const Words& targets, ir::Expr content);

    ir::Module& module;
    Registers registers;
    std::vector<ir::Expr> operands;
    /// From PTX's names to those in the function.
    std::map<std::string, std::string> labels{};
    /// They are declared ahead of the code, so that no branch passes a declaration.
    std::vector<ir::Variable*> variables{};
    ir::Block code{};
};

}  // namespace cu2cl::frontend::ptx
