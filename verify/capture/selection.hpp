// Which launches the user asks for.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace cu2cl::verify {

/// Kernels or devices, for a sentence.
inline std::string listed(const std::set<std::string>& names) { return join({names.begin(), names.end()}, ", "); }

class KernelSelection {
public:
    /// Names between commas; "all", or nothing, selects every kernel. `origin` names the option in errors.
    KernelSelection(const std::string& text, std::string origin);

    bool contains(const runtime::KernelInfo& kernel) const;
    /// Throws, with the kernels that exist, if a name fits none of them.
    void check_names(const std::vector<const runtime::KernelInfo*>& kernels) const;

private:
    std::vector<std::string> names_;
    std::string origin_;
};

class FrameSelection {
public:
    /// Such as "0-3,10,100-"; "all", or nothing, selects every frame. `origin` names the option in errors.
    FrameSelection(const std::string& text, const std::string& origin);

    bool contains(std::uint64_t frame) const;

private:
    std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges_;
};

}  // namespace cu2cl::verify
