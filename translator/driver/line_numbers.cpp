#include "driver/line_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "frontend/source/raw_text.hpp"

namespace cu2cl::driver {
namespace {

/// Counts line breaks from where it last was, so that a pass over a file reads it once.
class LineCounter {
public:
    std::size_t breaks_before(std::string_view text, std::size_t offset) {
        if (text.data() != text_ || offset < offset_) offset_ = breaks_ = 0;
        breaks_ += static_cast<std::size_t>(std::ranges::count(text.substr(offset_, offset - offset_), '\n'));
        text_ = text.data();
        offset_ = offset;
        return breaks_;
    }

private:
    const char* text_ = nullptr;
    std::size_t offset_ = 0;
    std::size_t breaks_ = 0;
};

/// Whether a directive can stand just after `before`.
bool ends_line(std::string_view before) {
    return before.ends_with('\n') && !before.ends_with("\\\n") && !before.ends_with("\\\r\n");
}

}  // namespace

std::string with_original_line_numbers(const host::ConvertedFile& file) {
    const std::string_view text = file.text;
    const frontend::RawText raw = frontend::read_raw_text(file.text);
    // The file's own numbers hold.
    if (std::ranges::count(raw.directives, "line", &frontend::Directive::name) > 0) return file.text;

    std::string out;
    std::size_t copied = 0;
    LineCounter ported, source;
    auto directive = raw.directives.begin();
    // How far the lines have been moved. Not known after a directive, since that may have skipped the last #line.
    std::size_t shift = 0;
    bool known = false;
    for (const frontend::Span& token : raw.code) {
        for (; directive != raw.directives.end() && directive->span.begin < token.begin; ++directive) known = false;
        const std::size_t start = text.substr(0, token.begin).find_last_not_of(" \t") + 1;
        if (start > 0 && !ends_line(text.substr(0, start))) continue;
        const std::size_t line = ported.breaks_before(text, start);
        if (line >= file.origins.size() || !file.origins[line].file) continue;
        const Location& origin = file.origins[line];
        const std::size_t original = source.breaks_before(origin.file->text, origin.offset);
        if (known && shift == original - line) continue;
        shift = original - line;
        known = true;
        out += fmt::format("{}#line {} {}\n", text.substr(copied, start - copied), original + 1,
                           string_literal(std::filesystem::path(origin.file->name).lexically_normal().string()));
        copied = start;
    }
    return out += text.substr(copied);
}

}  // namespace cu2cl::driver
