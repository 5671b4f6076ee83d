#include "frontend/parse/size_watch.hpp"

#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>

#include "base/system/watchdog.hpp"
#include "support/limits.hpp"

namespace cu2cl::frontend {
namespace {

class Expansions : public clang::PPCallbacks {
public:
    explicit Expansions(SizeWatch& watch) : watch_(watch) {}

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/, clang::SourceRange /*range*/,
                      const clang::MacroArgs* /*arguments*/) override {
        watch_.count_expansion(name.getLocation());
    }

private:
    SizeWatch& watch_;
};

}  // namespace

SizeWatch::SizeWatch(clang::Preprocessor& preprocessor, SourceIndex& index) : index_(index) {
    preprocessor.addPPCallbacks(std::make_unique<Expansions>(*this));
}

void SizeWatch::count_expansion(clang::SourceLocation where) {
    if (++expansions_ > limits::macro_expansions)
        refuse(where, "the file", limits::macro_expansions, "uses of macros", "look for a macro that runs away");
}

void SizeWatch::count_instance(clang::SourceLocation where) {
    if (++instances_ > limits::template_instances) {
        refuse(where, "the file", limits::template_instances, "instances of templates",
               "look for a template that runs away");
    }
}

void SizeWatch::count_token(const clang::Token& token) {
    if (++tokens_ > limits::tokens) {
        refuse(token.getLocation(), "the file", limits::tokens, "tokens",
               "look for a macro that runs away, or load large data from a file");
    }
    using namespace clang::tok;
    switch (const TokenKind kind = token.getKind()) {
    case l_paren:
    case l_square:
    case l_brace: outer_operators_.push_back(std::exchange(operators_, 0)); return;
    case r_paren:
    case r_square:
    case r_brace:
        if (outer_operators_.empty()) return;
        // Definitions of functions follow each other without a semicolon.
        operators_ = kind == r_brace ? 0 : outer_operators_.back();
        outer_operators_.pop_back();
        return;
    case semi:
    case comma: operators_ = 0; return;
    default:
        const bool is_operator =
            kind == tilde || kind == exclaim || clang::getBinOpPrecedence(kind, true, true) != clang::prec::Unknown;
        if (!is_operator || ++operators_ <= limits::operators_in_a_row) return;
        refuse(token.getLocation(), "this expression", limits::operators_in_a_row, "operators in a row",
               "split it into several statements");
    }
}

void SizeWatch::refuse(clang::SourceLocation where, const char* subject, unsigned limit, const char* things,
                       const char* way_out) {
    const clang::SourceManager& manager = index_.manager();
    if (!index_.is_programs_own(where)) where = manager.getLocForStartOfFile(manager.getMainFileID());
    const std::string cause = fmt::format("{} has more than {} {}", subject, limit, things);
    system::give_up(Diagnostic{index_.locate(where), cause, way_out}.render());
}

}  // namespace cu2cl::frontend
