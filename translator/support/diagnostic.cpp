#include "support/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cu2cl {

unsigned Location::line() const {
    if (!file) return 0;
    return 1 + static_cast<unsigned>(std::count(file->text.begin(), file->text.begin() + offset, '\n'));
}

std::string Diagnostic::render(const char* severity) const {
    std::string out;
    if (where.file) {
        const std::string& text = where.file->text;
        const std::size_t line_start = where.offset == 0 ? 0 : text.rfind('\n', where.offset - 1) + 1;
        // A generated line can be megabytes long.
        constexpr std::size_t shown_each_way = 200;
        const std::size_t begin = std::max(line_start + shown_each_way, std::size_t{where.offset}) - shown_each_way;
        const std::size_t end =
            std::min({text.find_first_of("\r\n", where.offset), text.size(), where.offset + shown_each_way});
        std::string margin;
        for (std::size_t i = begin; i < where.offset; ++i) {
            const bool continues_character = (static_cast<unsigned char>(text[i]) & 0xC0) == 0x80;
            if (!continues_character) margin += text[i] == '\t' ? '\t' : ' ';
        }
        out = fmt::format("{}:{}:{}: {}: {}\n{:5} | {}\n      | {}^\n", where.file->name, where.line(),
                          where.offset - line_start + 1, severity, cause, where.line(), text.substr(begin, end - begin),
                          margin);
    } else {
        out = fmt::format("cu2cl: {}: {}\n", severity, cause);
    }
    if (!way_out.empty()) out += fmt::format("      = {}\n", way_out);
    return out;
}

}  // namespace cu2cl
