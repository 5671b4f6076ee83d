// The program's files must see the macros that they would under nvcc, which are the host compiler's and its own. The
// standard libraries and CUDA's headers must see Clang's, since it is Clang that reads them.
#pragma once

#include "frontend/frontend.hpp"
#include "frontend/source/source_index.hpp"

namespace cu2cl::frontend {

/// The flags by which Clang reads the definitions, under other names.
std::vector<std::string> macro_view_flags(const CompilerMacros& macros);
/// For what follows the -D.
bool is_macro_view_flag(const std::string& definition);

/// Whether `where` is in a library that -isystem names. That is read as it would be with -I.
bool is_in_library(clang::SourceLocation where, const SourceIndex& index, const ParseOptions& options);

/// By the question, such as `__has_builtin(name)`.
using Answers = std::map<std::string, std::string>;

/// Swaps the macros whenever the preprocessor changes files, and notes what the program asks about its compiler. All
/// the arguments must outlive the parse.
void keep_macro_view(clang::Preprocessor& preprocessor, const SourceIndex& index, const ParseOptions& options,
                     Answers& answers);

}  // namespace cu2cl::frontend
