// What one parse knows of the source text: whose file a position is in, comments, and the macros behind expressions.
#pragma once

#include <clang/Basic/SourceManager.h>

#include <map>
#include <optional>

#include "frontend/frontend.hpp"
#include "ir/types.hpp"

namespace clang {
class Preprocessor;
}

namespace cu2cl::frontend {

enum class Owner {
    /// The program, CCCL, and our stand-ins for the headers of NVIDIA's libraries.
    User,
    /// CUDA's headers.
    Cuda,
    /// Clang's stand-ins for them, and our prelude.
    Compiler,
    /// The C and C++ libraries, and any other system header.
    System,
};

class SourceIndex {
public:
    SourceIndex(clang::Preprocessor& preprocessor, const ParseOptions& options);

    const clang::SourceManager& manager() const { return manager_; }
    const clang::Preprocessor& preprocessor() const { return preprocessor_; }
    /// Of the place where a token ends up, for one from a macro.
    Owner owner(clang::SourceLocation where) const;
    Owner owner_of_path(llvm::StringRef path, bool is_system) const;
    bool is_stand_in(clang::SourceLocation where) const;
    bool is_stand_in_path(llvm::StringRef path) const;
    /// A stand-in that is NVIDIA's own. Its comments and the underscores of its names are not for the `.cl` file.
    bool is_cccl(clang::SourceLocation where) const;
    /// Owner::User, and no stand-in: a place that a message can point at.
    bool is_programs_own(clang::SourceLocation where) const {
        return owner(where) == Owner::User && !is_stand_in(where);
    }
    /// Whether `header`, as an #include spells it, is in a folder that the stand-ins replace as a whole.
    bool is_in_replaced_folder(llvm::StringRef header) const;
    /// Whether, at this point, a header that is not the program's has defined it.
    bool is_library_macro(llvm::StringRef name) const;

    /// Where the user would look for a token: in a macro's argument, or else at the macro's use.
    Location locate(clang::SourceLocation where);
    /// Where its characters stand; no file for a token that `##` made.
    Location spelling(clang::SourceLocation where);
    unsigned token_length(clang::SourceLocation where) const;

    void note_inactive(clang::SourceRange range);

    struct Comment {
        Span span;
        std::string text;
        bool starts_line = false;
    };
    /// Those in active code that begin inside `span`.
    std::vector<Comment> comments_in(clang::FileID file, Span span);
    /// The comments straight above `range`, and the one after it on its last line.
    ir::Trivia trivia_around(clang::SourceRange range);
    /// The offset of the first of the comments straight above `offset`, or `offset`.
    unsigned start_with_comments(clang::FileID file, unsigned offset);
    /// The comment after `offset`, if only punctuation comes between.
    std::optional<Comment> trailing_comment(clang::FileID file, unsigned offset);
    const std::vector<Span>& cuda_words(clang::FileID file) { return lexed(file).cuda_words; }

    struct NamedMacro {
        std::string name;
        clang::SourceRange definition;
    };
    /// The outermost object-like macro that expands to exactly this range.
    std::optional<NamedMacro> macro_covering(clang::SourceRange range) const;

private:
    struct Lexed {
        std::vector<Comment> comments;
        std::vector<Span> cuda_words;
    };
    const Lexed& lexed(clang::FileID file);
    std::vector<Comment> comments_above(clang::FileID file, unsigned offset);

    clang::Preprocessor& preprocessor_;
    const clang::SourceManager& manager_;
    std::string cuda_root_;
    std::string stand_in_folder_;
    std::string cccl_folder_;
    std::map<clang::FileID, std::shared_ptr<const SourceFile>> files_;
    std::map<clang::FileID, Lexed> lexed_;
    std::multimap<clang::FileID, Span> inactive_;
};

}  // namespace cu2cl::frontend
