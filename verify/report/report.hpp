// The three presentations of findings: text, JSON and a web page.
#pragma once

#include <string>

#include "checks/findings.hpp"

namespace cu2cl::verify {

/// The lines that say where and how a check failed, or how close it came.
std::string check_text(const Check& check);
/// `with_failures` adds the first failure of each kernel, for a reader who has not seen them yet.
std::string summary_text(const Findings& findings, bool with_failures);
std::string json_text(const Findings& findings);
/// Writes `folder`/index.html, which needs no other file, and returns its path.
std::string write_page(const Findings& findings, const std::string& folder);

}  // namespace cu2cl::verify
