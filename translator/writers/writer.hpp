// How a module becomes text. No pass knows of this.
#pragma once

#include <string>

#include "ir/ir.hpp"

namespace cu2cl::writers {

class Writer {
public:
    virtual ~Writer() = default;

    /// Of its files, with the dot.
    virtual std::string extension() const = 0;
    /// The whole file, of a module that has passed its form's pipeline.
    virtual std::string source(const ir::Module& module) const = 0;
    /// The functions at any stage, in the same notation, for reading while debugging a pass.
    virtual std::string listing(const ir::Module& module) const = 0;
    /// As it stands in the file, but for the breaks of lines.
    virtual std::string spelling(const ir::Expr& expr) const = 0;
};

}  // namespace cu2cl::writers
