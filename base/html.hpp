// Text from outside, on a web page.
#pragma once

#include <string>

namespace cu2cl {

/// Safe between tags and in a quoted attribute. Control characters are replaced too.
std::string html_escaped(const std::string& text);

}  // namespace cu2cl
