// Source positions, and the errors that the translator reports. A Refusal is about the user's program; an
// InternalError is a fault in cu2cl.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace cu2cl {

struct SourceFile {
    /// As the user spelt it, for messages.
    std::string name;
    /// Absolute and free of links, for identity.
    std::string path;
    std::string text;
};

struct Location {
    std::shared_ptr<const SourceFile> file;
    unsigned offset = 0;

    unsigned line() const;
};

struct Diagnostic {
    Location where;
    std::string cause;
    /// What the user can do about it; may be empty.
    std::string way_out;

    /// `file:line:column: error: cause`, the source line and a caret.
    std::string render(const char* severity = "error") const;
};

class Refusal : public std::runtime_error {
public:
    Refusal(Location where, const std::string& cause, std::string way_out = {})
        : std::runtime_error(cause), diagnostic{std::move(where), cause, std::move(way_out)} {}

    Diagnostic diagnostic;
};

class InternalError : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

/// The way out that suits any construct in device code.
inline constexpr const char* leave_in_cuda = "leave this kernel in CUDA, and name the others with --only";

using Diagnostics = std::vector<Diagnostic>;

}  // namespace cu2cl
