#include "hardware/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/html.hpp"
#include "base/text.hpp"

namespace cu2cl::hardware {
namespace {

constexpr const char* page_head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{}</title>
<style>
body {{ font: 15px/1.45 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem; color: #1b1f24; background: #fff }}
h2 {{ margin-top: 2.5rem; border-top: 2px solid #d8dde3; padding-top: 1rem }}
p {{ margin: .3rem 0 }}
table {{ border-collapse: collapse; margin-top: .6rem }}
th, td {{ text-align: left; vertical-align: top; padding: .25rem .7rem; border-bottom: 1px solid #d8dde3 }}
.number {{ text-align: right; font-variant-numeric: tabular-nums }}
</style>
)";

bool holds_numbers(const Table& table, std::size_t column) { return table.headings.at(column).starts_with('>'); }

Row headings_of(const Table& table) {
    Row headings = table.headings;
    for (std::string& heading : headings) heading.erase(0, heading.starts_with('>') ? 1 : 0);
    return headings;
}

std::string as_columns(const Table& table) {
    std::vector<Row> rows = table.rows;
    rows.insert(rows.begin(), headings_of(table));
    std::vector<std::size_t> widths(table.headings.size());
    for (const Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - row[i].size(), ' ');
            line += "  " + (holds_numbers(table, i) ? padding + row[i] : row[i] + padding);
        }
        text += printable(line.erase(line.find_last_not_of(' ') + 1)) + "\n";
    }
    return text;
}

std::string as_cells(const Table& table, const Row& row, const char* tag, const Document& document) {
    std::string html = "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) {
        const auto is_named = [&](const Section& section) { return section.level == 2 && section.heading == row[i]; };
        const std::string text = html_escaped(row[i]);
        const bool is_link = i == 0 && std::ranges::any_of(document, is_named);
        html += fmt::format("<{}{}>{}", tag, holds_numbers(table, i) ? " class=\"number\"" : "",
                            is_link ? fmt::format("<a href=\"#{0}\">{0}</a>", text) : text);
    }
    return html + "\n";
}

}  // namespace

std::string as_text(const Document& document) {
    std::string text;
    for (const auto& [level, heading, sentences, table] : document) {
        text += (text.empty() ? "" : "\n") + printable(heading) + "\n";
        if (level <= 2) text += std::string(heading.size(), level == 1 ? '=' : '-') + "\n";
        for (const std::string& sentence : sentences) text += (level <= 2 ? "" : "  ") + printable(sentence) + "\n";
        if (!table.rows.empty()) text += (sentences.empty() ? "" : "\n") + as_columns(table);
    }
    return text;
}

std::string as_html(const Document& document) {
    std::string html = fmt::format(page_head, html_escaped(document.at(0).heading));
    for (const auto& [level, heading, sentences, table] : document) {
        const std::string name = html_escaped(heading);
        html += fmt::format("<h{0}{1}>{2}</h{0}>\n", level, level == 2 ? " id=\"" + name + "\"" : "", name);
        for (const std::string& sentence : sentences) html += "<p>" + html_escaped(sentence) + "\n";
        if (table.rows.empty()) continue;
        html += "<table>\n" + as_cells(table, headings_of(table), "th", document);
        for (const Row& row : table.rows) html += as_cells(table, row, "td", document);
        html += "</table>\n";
    }
    return html + "</html>\n";
}

}  // namespace cu2cl::hardware
