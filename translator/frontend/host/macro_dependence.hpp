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
    MacroUses uses() const;

private:
    /// What a piece of code names, and the conditions under which it is compiled.
    struct Needs {
        std::set<std::string> words;
        std::set<std::vector<std::string>> conditions;
    };

    Needs code_;
    /// By the macro that they define or undefine.
    std::map<std::string, Needs> definitions_;
    /// Those that the program defines whatever the build does.
    std::set<std::string> settled_;
};

}  // namespace cu2cl::frontend
