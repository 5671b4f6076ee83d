#include "base/html.hpp"

#include "base/text.hpp"

namespace cu2cl {

std::string html_escaped(const std::string& text) {
    std::string html;
    for (const char c : printable(text)) {
        const bool is_special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
        html += is_special ? "&#" + std::to_string(static_cast<int>(c)) + ";" : std::string(1, c);
    }
    return html;
}

}  // namespace cu2cl
