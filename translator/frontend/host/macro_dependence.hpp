// Finds the macros of the build on which device code, or what it shares with the host, may depend.
#pragma once

#include <map>
#include <set>
#include <string>

#include "frontend/host_sites.hpp"
#include "frontend/source/raw_text.hpp"

namespace cu2cl::frontend {

/// It reads all branches as text, since another value of a macro would take other ones. All code counts but that which
/// only the host can reach.
class MacroDependence {
public:
    void read(const FileSites& file, const RawText& raw);

    /// A declaration, or the `#include` of the file that `name` is the path of.
    struct Part {
        std::string name;
        Span span;
    };
    /// Of a library, only the macros and declarations count that the program's code leads to.
    void read_library(const std::string& path, const std::string& text, const std::vector<Part>& parts);

    MacroUses uses() const;
    /// Whether a library defines `name` under a condition on nvcc's macros, which a port may lack.
    bool exists_by_cuda(const std::string& name) const;

private:
    /// What a piece of code names, and the conditions under which it is compiled.
    struct Needs {
        std::set<std::string> words;
        std::set<std::vector<std::string>> conditions;
    };

    Needs closure_of(const Needs& start) const;

    Needs code_;
    /// By the macro that they define or undefine.
    std::map<std::string, Needs> definitions_;
    /// By the name of a library's macro, declaration or file; and the part of that which decides whether it exists.
    std::map<std::string, Needs> of_libraries_;
    std::map<std::string, Needs> to_exist_;
    /// Those that the program defines whatever the build does.
    std::set<std::string> settled_;
};

}  // namespace cu2cl::frontend
