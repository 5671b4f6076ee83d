// Lists what a stand-in header offers, for the coverage page.
#pragma once

#include <clang/AST/DeclBase.h>

#include <set>
#include <string>

#include "frontend/source/source_index.hpp"

namespace cu2cl::frontend {

/// The qualified names that stand-ins declare in `scope`, other than operators and our own helpers.
std::set<std::string> public_names_in(const clang::DeclContext& scope, const SourceIndex& index);

}  // namespace cu2cl::frontend
