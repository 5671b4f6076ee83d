// Spares Clang the prelude and CUDA's headers, which are most of a parse, by precompiling them once.
#pragma once

#include "frontend/parse/file_system.hpp"
#include "frontend/parse/preamble_cache.hpp"

namespace clang {
class CompilerInvocation;
}

namespace cu2cl::frontend {

/// Changes `invocation` to start from a preamble, from the cache or newly made, and returns that; it must outlive the
/// parse. Changes nothing where the result could differ from that of a plain parse, or no cache can be written.
std::unique_ptr<Preamble> use_preamble(clang::CompilerInvocation& invocation, FileSystem& files,
                                       const ParseOptions& options);

}  // namespace cu2cl::frontend
