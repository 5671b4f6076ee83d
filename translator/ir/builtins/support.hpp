// OpenCL C support code, printed only where the translated code names it.
//
// The .cl files beside this one are lists of snippets. Each begins with a line `//@ name [T=a,b] [S=c,d] [R=e,f]
// [+trait]`, and is instantiated for each type T and address spaces S and R. $U and $F are T's unsigned twin and
// literal suffix. The traits are those of CodeTraits: +loop, +thread, +doubles and +int64_atomics. A T of doubles needs
// no +doubles.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/ir.hpp"

namespace cu2cl::builtins {

/// The snippets that `code` needs, each after those that it needs itself. `generated` adds to the library.
std::vector<ir::Snippet> support_for(std::string_view code, const std::vector<ir::Snippet>& generated);

/// Of all the support code that a call of a built-in needs.
CodeTraits traits_of(const ir::Expr& call);

/// Every snippet of the .cl files.
std::vector<ir::Snippet> all_support_code();

}  // namespace cu2cl::builtins
