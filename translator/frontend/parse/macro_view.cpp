#include "frontend/parse/macro_view.hpp"

#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace cu2cl::frontend {
namespace {

const std::string alias_prefix = "CU2CL_SHOWN_";
/// `__has_builtin(x)` becomes the first, which expands x, and that the second, which is defined anew each time.
const std::string question_macro = alias_prefix + "QUESTION";
const std::string answer_macro = alias_prefix + "ANSWER";

bool has_any(const std::string& name, std::initializer_list<const char*> parts) {
    return std::ranges::any_of(parts, [&](const char* part) { return name.find(part) != std::string::npos; });
}

/// Macros of the libraries, such as DBL_MAX and INT64_C, expand to these in the program's files, and need Clang's.
bool serves_libraries(const std::string& name) {
    return has_any(name, {"_FMT", "_C_SUFFIX__", "_WIDTH__", "_MAX__", "_TYPE__", "__CLANG_ATOMIC", "__FPCLASS",
                          "_SCOPE_", "__FLT_", "__DBL_", "__LDBL_"});
}

class MacroView : public clang::PPCallbacks {
public:
    MacroView(clang::Preprocessor& preprocessor, const SourceIndex& index, const ParseOptions& options,
              Answers& answers)
        : preprocessor_(preprocessor), index_(index), options_(options), macros_(options.macros), answers_(answers) {
        // A preamble is about to replace this text.
        const std::string& text = preprocessor.getPredefines();
        for (const std::string& line : split(text.substr(0, text.find("<command line>")), '\n')) {
            if (line.starts_with("#define ")) clangs_.insert(line.substr(8, line.find(' ', 8) - 8));
        }
        for (const std::string& flag : options.flags) {
            if (flag.starts_with("-D") || flag.starts_with("-U")) commanded_.insert(flag.substr(2, flag.find('=') - 2));
        }
    }

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason /*reason*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*previous*/,
                          clang::SourceLocation /*where*/) override {
        const clang::SourceLocation start = index_.manager().getLocForStartOfFile(file);
        // The main file is entered before the flags and the prelude are read.
        if (!has_begun_ && !preprocessor_.isMacroDefined("CU2CL_CUDA_VERSION")) return;
        if (!has_begun_ && !preprocessor_.isMacroDefined(alias_prefix + "__CUDACC__")) return;
        if (is_programs(start) == shows_nvccs_) return;
        if (!std::exchange(has_begun_, true)) begin();
        shows_nvccs_ = !shows_nvccs_;
        for (auto& [name, other] : swapped_) other = redefine(name, other);
    }

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/, clang::SourceRange /*range*/,
                      const clang::MacroArgs* arguments) override {
        if (!arguments || name.getIdentifierInfo()->getName() != question_macro) return;
        const std::string asked = preprocessor_.getSpelling(*arguments->getUnexpArgument(0));
        std::string question = asked.substr(1, asked.size() - 2) + "(";
        for (const clang::Token* token = arguments->getUnexpArgument(1); token->isNot(clang::tok::eof); ++token)
            question += preprocessor_.getSpelling(*token);
        question += ")";
        define_answer(answers_[question] = answer_to(question, name.getLocation()), name.getLocation());
    }

    void HasInclude(clang::SourceLocation where, llvm::StringRef name, bool is_angled, clang::OptionalFileEntryRef file,
                    clang::SrcMgr::CharacteristicKind kind) override {
        if (!index_.is_programs_own(where) && !(is_angled && is_in_library(where, index_, options_))) return;
        // The port has these elsewhere or not at all.
        const Owner owner = file ? index_.owner_of_path(file->getName(), clang::SrcMgr::isSystem(kind)) : Owner::System;
        if (owner == Owner::User || owner == Owner::Cuda) return;
        const std::string spelling = is_angled ? "<" + name.str() + ">" : '"' + name.str() + '"';
        answers_["__has_include(" + spelling + ")"] = file ? "1" : "0";
    }

private:
    /// Exceptions must not pass through Clang.
    std::string answer_to(const std::string& question, clang::SourceLocation where) {
        try {
            return macros_.answer(question);
        } catch (const std::exception& error) {
            clang::DiagnosticsEngine& engine = preprocessor_.getDiagnostics();
            engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "%0")) << error.what();
            return "0";
        }
    }

    void define_answer(const std::string& number, clang::SourceLocation where) {
        clang::Token token;
        token.startToken();
        token.setKind(clang::tok::numeric_constant);
        preprocessor_.CreateString(number, token);
        clang::MacroInfo* macro = preprocessor_.AllocateMacroInfo(token.getLocation());
        macro->setDefinitionEndLoc(token.getLocation());
        macro->setTokens(token, preprocessor_.getPreprocessorAllocator());
        preprocessor_.appendDefMacroDirective(preprocessor_.getIdentifierInfo(answer_macro), macro, where);
    }

    bool is_programs(clang::SourceLocation start) const {
        return index_.owner(start) == Owner::User || is_in_library(start, index_, options_);
    }

    void begin() {
        const auto shown = [&](const std::string& name) {
            return preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(alias_prefix + name));
        };
        std::set<std::string> names = clangs_;
        for (const auto& [name, value] : macros_.values) names.insert(name);
        for (const auto& [name, is_known] : macros_.questions) names.insert(name);
        for (const std::string& name : names) {
            if (commanded_.contains(name) || name.find('(') != std::string::npos || name == "__CUDA_ARCH__") continue;
            if (macros_.for_all_files.contains(name)) {
                redefine(preprocessor_.getIdentifierInfo(name), shown(name));
            } else if (!clangs_.contains(name) || !serves_libraries(name)) {
                swapped_.emplace_back(preprocessor_.getIdentifierInfo(name), shown(name));
            }
        }
    }

    /// Returns the definition that it had. Null is none.
    clang::MacroInfo* redefine(clang::IdentifierInfo* name, clang::MacroInfo* macro) {
        clang::MacroInfo* current = preprocessor_.getMacroInfo(name);
        if (macro) {
            preprocessor_.appendDefMacroDirective(name, macro);
        } else if (current) {
            auto* directive = preprocessor_.getPreprocessorAllocator().Allocate<clang::UndefMacroDirective>();
            // Clang's operators are defined nowhere.
            const clang::SourceLocation where =
                current->isBuiltinMacro() ? index_.manager().getLocForStartOfFile(index_.manager().getMainFileID())
                                          : current->getDefinitionLoc();
            preprocessor_.appendMacroDirective(name, std::construct_at(directive, where));
        }
        return current;
    }

    clang::Preprocessor& preprocessor_;
    const SourceIndex& index_;
    const ParseOptions& options_;
    const CompilerMacros& macros_;
    Answers& answers_;
    std::set<std::string> clangs_;
    /// Those that -D and -U name.
    std::set<std::string> commanded_;
    /// Each with its definition in the other view.
    std::vector<std::pair<clang::IdentifierInfo*, clang::MacroInfo*>> swapped_;
    bool has_begun_ = false;
    bool shows_nvccs_ = false;
};

}  // namespace

std::vector<std::string> macro_view_flags(const CompilerMacros& macros) {
    std::vector<std::string> flags;
    for (const auto& [name, value] : macros.values) {
        if (name.find('(') == std::string::npos) flags.push_back(join({"-D", alias_prefix, name, "=", value}, ""));
    }
    flags.push_back("-D" + question_macro + "(name,x)=" + answer_macro);
    for (const auto& [name, is_known] : macros.questions) {
        if (is_known)
            flags.push_back(join({"-D", alias_prefix, name, "(x)=", question_macro, "(\"", name, "\",x)"}, ""));
    }
    return flags;
}

bool is_macro_view_flag(const std::string& definition) { return definition.starts_with(alias_prefix); }

bool is_in_library(clang::SourceLocation where, const SourceIndex& index, const ParseOptions& options) {
    if (index.owner(where) != Owner::System) return false;
    const std::string path = index.manager().getFilename(index.manager().getExpansionLoc(where)).str();
    const auto holds_it = [&](const std::string& flag, const std::string& folder) {
        return flag == "-isystem" && path.starts_with(folder);
    };
    return std::ranges::adjacent_find(options.flags, holds_it) != options.flags.end() &&
           !has_any(path, {"usr/include/", "/include/c++/", "/lib/gcc/"});
}

void keep_macro_view(clang::Preprocessor& preprocessor, const SourceIndex& index, const ParseOptions& options,
                     Answers& answers) {
    preprocessor.addPPCallbacks(std::make_unique<MacroView>(preprocessor, index, options, answers));
}

}  // namespace cu2cl::frontend
