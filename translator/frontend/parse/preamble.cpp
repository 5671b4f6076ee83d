// One preamble serves all projects: it is made without their -I folders and most of their macros, and is used only
// where its headers could not have noticed those.
#include "frontend/parse/preamble.hpp"

#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>

#include "base/system/environment.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"
#include "frontend/parse/macro_view.hpp"
#include "frontend/parse/preprocessor_watch.hpp"
#include "frontend/source/dialect.hpp"

namespace cu2cl::frontend {
namespace {

using Names = std::set<std::string>;
using Macro = std::pair<std::string, bool>;

const std::string empty_file = std::string(virtual_folder) + "/empty.cu";
const std::string preamble_path = std::string(virtual_folder) + "/preamble.pch";

std::string name_of(const Macro& macro) {
    return {macro.first.begin(), std::ranges::find_if_not(macro.first, is_word_character)};
}

bool is_project_folder(const clang::HeaderSearchOptions::Entry& entry) {
    return entry.Group == clang::frontend::Angled;
}

class HeaderNames : public clang::PPCallbacks {
public:
    explicit HeaderNames(Names& names) : names_(names) {}

    void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*directive*/, llvm::StringRef name,
                            bool /*is_angled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef /*file*/,
                            llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                            const clang::Module* /*module*/, bool /*imported*/,
                            clang::SrcMgr::CharacteristicKind /*kind*/) override {
        names_.insert(name.str());
    }
    void HasInclude(clang::SourceLocation /*where*/, llvm::StringRef name, bool /*is_angled*/,
                    clang::OptionalFileEntryRef /*file*/, clang::SrcMgr::CharacteristicKind /*kind*/) override {
        names_.insert(name.str());
    }

private:
    Names& names_;
};

class Precompile : public clang::ASTFrontendAction {
public:
    Precompile(const ParseOptions& options, Preamble& preamble) : options_(options), preamble_(preamble) {}

    clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef /*file*/) override {
        clang::Preprocessor& preprocessor = compiler.getPreprocessor();
        // The watch also lends CUDA's headers a macro, as it would in a plain parse.
        watch_preprocessor(preprocessor, index_.emplace(preprocessor, options_), sites_, skipped_);
        preprocessor.addPPCallbacks(std::make_unique<HeaderNames>(preamble_.header_names));
        return std::make_unique<clang::PCHGenerator>(preprocessor, compiler.getModuleCache(), "", "", buffer_,
                                                     compiler.getCodeGenOpts(),
                                                     llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>());
    }

    void EndSourceFileAction() override {
        // A header of the user's or a stand-in has to be seen by each translation.
        if (!buffer_->IsComplete || !sites_.files.empty()) return;
        preamble_.bytes.assign(buffer_->Data.data(), buffer_->Data.size());
        preamble_.words = "\n";
        for (const auto& word : getCompilerInstance().getPreprocessor().getIdentifierTable())
            preamble_.words.append(word.getKey()).push_back('\n');
    }

private:
    const ParseOptions& options_;
    Preamble& preamble_;
    std::shared_ptr<clang::PCHBuffer> buffer_ = std::make_shared<clang::PCHBuffer>();
    std::optional<SourceIndex> index_;
    HostSites sites_;
    SkippedCode skipped_;
};

/// Like `original`, for the prelude alone, and with only the macros that are named.
std::shared_ptr<clang::CompilerInvocation> prelude_invocation(const clang::CompilerInvocation& original,
                                                              const Names& macros) {
    auto invocation = std::make_shared<clang::CompilerInvocation>(original);
    auto& input = invocation->getFrontendOpts().Inputs.front();
    input = clang::FrontendInputFile(empty_file, input.getKind());
    invocation->getCodeGenOpts().MainFileName.clear();
    invocation->getLangOpts().CompilingPCH = true;
    invocation->getPreprocessorOpts().Includes = {prelude_path};
    std::erase_if(invocation->getPreprocessorOpts().Macros,
                  [&](const Macro& m) { return !macros.contains(name_of(m)); });
    std::erase_if(invocation->getHeaderSearchOpts().UserEntries, is_project_folder);
    return invocation;
}

std::optional<Preamble> precompile(std::shared_ptr<clang::CompilerInvocation> invocation, const ParseOptions& options) {
    Preamble preamble;
    const auto files = llvm::makeIntrusiveRefCnt<FileSystem>(options);
    files->add_virtual_file(empty_file, "");
    files->record_into(preamble.lookups);
    clang::CompilerInstance compiler(std::move(invocation));
    compiler.setVirtualFileSystem(files);
    clang::DiagnosticConsumer silent;
    compiler.createDiagnostics(&silent, false);
    Precompile action(options, preamble);
    if (!compiler.ExecuteAction(action) || preamble.bytes.empty()) return {};

    // What a relative path means changes with the working folder.
    for (const auto& [path, stamp] : preamble.lookups) {
        if (!path.starts_with('/') && !stamp.empty() && stamp != system::stamp_of("/")) return {};
    }
    return preamble;
}

std::optional<Preamble> preamble_for(std::shared_ptr<clang::CompilerInvocation> invocation,
                                     const ParseOptions& options) {
    // This program has the prelude in it, and the changes to the headers' text.
    const std::string key = join({system::stamp_of(system::own_program()), clang::getClangFullVersion(),
                                  join(invocation->getCC1CommandLine(), "\n")},
                                 "\n");
    const PreambleCache cache;
    std::optional<Preamble> preamble = cache.load(key);
    if (preamble || !cache.can_store()) return preamble;
    preamble = precompile(std::move(invocation), options);
    if (preamble) cache.store(key, *preamble);
    return preamble;
}

bool project_hides_header(const clang::CompilerInvocation& invocation, const Preamble& preamble) {
    for (const clang::HeaderSearchOptions::Entry& folder : invocation.getHeaderSearchOpts().UserEntries) {
        if (!is_project_folder(folder)) continue;
        for (const std::string& name : preamble.header_names) {
            if (!name.starts_with('/') && llvm::sys::fs::is_regular_file(folder.Path + "/" + name)) return true;
        }
    }
    return false;
}

}  // namespace

std::unique_ptr<Preamble> use_preamble(clang::CompilerInvocation& invocation, FileSystem& files,
                                       const ParseOptions& options) {
    clang::PreprocessorOptions& preprocessor = invocation.getPreprocessorOpts();
    // The macros that the headers see. This is only a guess, which saves making a preamble twice.
    Names seen;
    for (const Macro& macro : preprocessor.Macros) {
        const std::string name = name_of(macro);
        if (name.starts_with('_') || name == "NDEBUG") seen.insert(name);
    }
    std::optional<Preamble> preamble;
    for (std::size_t known = 0; !preamble || known < seen.size();) {
        known = seen.size();
        preamble = preamble_for(prelude_invocation(invocation, seen), options);
        if (!preamble) return nullptr;
        for (const Macro& macro : preprocessor.Macros) {
            if (is_macro_view_flag(macro.first)) continue;
            if (preamble->words.find("\n" + name_of(macro) + "\n") != std::string::npos) seen.insert(name_of(macro));
        }
    }
    if (project_hides_header(invocation, *preamble)) return nullptr;

    auto kept = std::make_unique<Preamble>(*std::move(preamble));
    files.add_virtual_file(empty_file, "");
    files.add_virtual_file(preamble_path, kept->bytes);
    preprocessor.ImplicitPCHInclude = preamble_path;
    // The cache's checks are stricter, and Clang's would object to the folders and macros that were left out.
    preprocessor.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
    std::erase(preprocessor.Includes, prelude_path);
    std::erase_if(preprocessor.Macros, [&](const Macro& macro) { return seen.contains(name_of(macro)); });
    return kept;
}

}  // namespace cu2cl::frontend
