// The state of one import. Its methods are spread over the import_*.cpp files, by the kind of thing that they read.
// Each throws Refusal for what it cannot keep exactly.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include <map>
#include <set>

#include "frontend/linkage.hpp"
#include "frontend/source_index.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"

namespace cu2cl::frontend {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

class Importer {
public:
    Importer(clang::ASTContext& context, SourceIndex& index, ir::Module& module,
             std::set<const clang::Decl*> named_by_host)
        : context_(context), index_(index), module_(module), named_by_host_(std::move(named_by_host)) {}

    // import_declarations.cpp
    ir::Function* function(const clang::FunctionDecl& declaration, clang::SourceLocation use);
    ir::Variable* symbol(const clang::VarDecl& declaration);
    /// An identifier, with words for any template arguments.
    std::string name_of(const clang::NamedDecl& declaration);

    // import_linkage.cpp
    static std::string linkage_key(const clang::FunctionDecl& declaration);
    Linkage linkage;

private:
    ir::Function* foreign_function(const clang::FunctionDecl& declaration, clang::SourceLocation use);
    ir::Variable* foreign_symbol(const clang::VarDecl& declaration, clang::SourceLocation use);

    /// What is known inside one function, or one constant's initialiser.
    struct Scope {
        ir::Function* function = nullptr;
        /// The lvalue that each local name stands for.
        std::map<const clang::Decl*, ir::Expr> places;
        std::optional<ir::Expr> this_pointer;
        /// What a constructor returns.
        std::optional<ir::Expr> constructed;
        bool returns_reference = false;
        /// Declarations that the statement being read needs before it.
        ir::Block temporaries;
        /// Comments before this offset have been given to a statement.
        clang::FileID file;
        unsigned comments_from = 0;
    };

    /// Enters a scope, and leaves it on the way out.
    class Entered {
    public:
        explicit Entered(Importer& importer) : importer_(importer), outer_(std::exchange(importer.scope_, {})) {}
        ~Entered() { importer_.scope_ = std::move(outer_); }
        Entered(const Entered&) = delete;
        Entered& operator=(const Entered&) = delete;

    private:
        Importer& importer_;
        Scope outer_;
    };

    /// Inside a library's function, the user's call of it.
    Location locate(clang::SourceLocation where);
    [[noreturn]] void refuse(clang::SourceLocation where, const std::string& cause,
                             const std::string& way_out = leave_in_cuda);

    // import_types.cpp
    ir::TypeRef type(clang::QualType written, clang::SourceLocation use);
    ir::TypeRef type(const clang::Expr& expr) { return type(expr.getType(), expr.getExprLoc()); }
    ir::TypeRef declared_type(const clang::DeclaratorDecl& declaration);
    ir::TypeRef bare_type(clang::QualType written, clang::SourceLocation use);
    ir::TypeRef with_bounds(const ir::TypeRef& array, clang::TypeLoc written);
    ir::TypeRef aliased(ir::TypeRef plain, const clang::NamedDecl& name);
    ir::TypeRef cuda_vector(const clang::RecordDecl& declaration);
    ir::Record* record(const clang::RecordDecl& declaration, clang::SourceLocation use);
    void add_fields(ir::Record& record, const clang::RecordDecl& declaration, clang::SourceLocation use);
    void require_no_destructor(clang::QualType object, clang::SourceLocation use);

    // import_constants.cpp
    std::optional<ir::Expr> evaluated(const clang::Expr& expr);
    std::optional<ir::Expr> from_value(const clang::APValue& value, clang::QualType written, clang::SourceLocation use);
    /// As spelt if OpenCL C takes that for a constant, else by value.
    std::optional<ir::Expr> constant_expression(const clang::Expr& expr);
    std::vector<std::uint8_t> initial_bytes(const clang::VarDecl& declaration);
    ir::Expr literal(const clang::Expr& expr);
    ir::Expr with_macro_name(const clang::Expr& expr, ir::Expr value);
    ir::Expr named_constant(const std::string& name, ir::Expr value, clang::SourceRange definition,
                            int enumeration = 0);
    ir::Expr enumerator(const clang::EnumConstantDecl& declaration, clang::SourceLocation use);

    // import_declarations.cpp
    void add_parameters(const clang::FunctionDecl& definition);
    ir::Block member_initializers(const clang::CXXConstructorDecl& constructor);
    ir::Variable* variable(const clang::VarDecl& declaration, ir::Storage storage);
    /// The lvalue or value that a variable outside any function's frame stands for.
    ir::Expr static_variable(const clang::VarDecl& declaration, clang::SourceLocation use, bool is_folded);
    void declare_local(const clang::VarDecl& declaration, ir::Stmt& into);

    // import_statements.cpp
    ir::Block body(const clang::Stmt& stmt, ir::Stmt* owner = nullptr);
    void add_statement(const clang::Stmt& stmt, ir::Block& into);
    void add_bare_statement(const clang::Stmt& stmt, ir::Block& into);
    void add_expression_statement(const clang::Expr& expr, ir::Block& into);
    void add_if(const clang::IfStmt& stmt, ir::Block& into);
    void add_switch(const clang::SwitchStmt& stmt, ir::Block& into);
    void add_range_for(const clang::CXXForRangeStmt& stmt, ir::Block& into);
    ir::Stmt loop(ir::Stmt::Kind kind, const clang::Stmt* init, const clang::Expr* condition, const clang::Expr* step,
                  const clang::Stmt& inner);
    /// GNU's `({ ... })`, as far as commas can say it.
    ir::Expr statement_expression(const clang::StmtExpr& expr);
    ir::Stmt return_statement(const clang::Expr* result);
    ir::Trivia take_comments_before(clang::SourceLocation where);

    // import_expressions.cpp
    /// A reference is read as what it refers to.
    ir::Expr value(const clang::Expr& expr);
    ir::Expr bare_value(const clang::Expr& expr);
    /// Always an lvalue; a temporary is stored for that.
    ir::Expr place(const clang::Expr& expr);
    ir::Expr materialized(ir::Expr temporary);
    /// An address where `target` is a reference, else a value.
    ir::Expr bound_to(clang::QualType target, const clang::Expr& expr);
    ir::Expr name(const clang::DeclRefExpr& expr);
    ir::Expr member(const clang::MemberExpr& expr, bool as_place);
    ir::Expr field_of(ir::Expr object, const clang::FieldDecl& declaration, clang::SourceLocation use);
    ir::Expr unary(const clang::UnaryOperator& expr);
    ir::Expr binary(const clang::BinaryOperator& expr);
    ir::Expr size_of(const clang::UnaryExprOrTypeTraitExpr& expr);
    ir::Expr aggregate(const clang::InitListExpr& list);
    /// `parts` are the values of the bases, then of the named fields.
    ir::Expr record_value(const clang::RecordDecl& declaration, std::vector<ir::Expr> parts, clang::SourceLocation use);

    // import_casts.cpp
    ir::Expr conversion(const clang::CastExpr& expr);
    static ir::Expr converted(const ir::TypeRef& target, ir::Expr number);
    ir::Expr base_of(ir::Expr object, const clang::CastExpr& expr);

    // import_bit_fields.cpp
    /// The arguments that describe a bit-field to the support code: its bytes, first bit, width and sign.
    std::vector<ir::Expr> bit_field(const clang::Expr& access);
    ir::Expr read_bit_field(const clang::Expr& access);
    /// `op` is None or that of a compound assignment.
    ir::Expr write_bit_field(const clang::Expr& access, ir::Op op, ir::Expr operand, bool yields_old_value);
    void add_bits(ir::Expr& bytes, const clang::FieldDecl& declaration, const ir::Expr& bits);

    // import_calls.cpp
    ir::Expr call(const clang::CallExpr& expr);
    std::optional<ir::Expr> library_call(const clang::CallExpr& expr, const clang::FunctionDecl& callee);
    std::optional<ir::Expr> table_call(const clang::CallExpr& expr, const std::string& function_name);
    std::optional<ir::Expr> work_item_call(const clang::CallExpr& expr, const clang::CXXMethodDecl& callee);
    ir::Expr print(const clang::CallExpr& expr);
    /// Unset where the object is left uninitialised.
    std::optional<ir::Expr> initial_value(const clang::Expr& expr);
    std::optional<ir::Expr> construction(const clang::CXXConstructExpr& expr, clang::QualType object);
    std::vector<ir::Expr> arguments(const clang::FunctionDecl& callee, llvm::ArrayRef<const clang::Expr*> written);

    clang::ASTContext& context_;
    SourceIndex& index_;
    ir::Module& module_;
    std::set<const clang::Decl*> named_by_host_;
    Scope scope_;
    Location last_user_location_;
    unsigned depth_ = 0;

    std::map<const clang::Decl*, ir::Function*> functions_;
    std::set<const clang::Decl*> unfinished_functions_;
    std::map<const clang::Decl*, ir::Expr> statics_;
    std::map<const clang::Decl*, ir::Variable*> symbols_;
    std::map<const clang::Decl*, ir::Record*> records_;
    /// A bit-field's entry is the bytes that hold it.
    std::map<const clang::FieldDecl*, ir::Field*> fields_;
    std::map<std::pair<const ir::Record*, const clang::Decl*>, ir::Field*> bases_;
    std::map<const clang::Decl*, ir::Alias*> aliases_;
    std::map<const clang::Decl*, int> enumerations_;
};

}  // namespace cu2cl::frontend
