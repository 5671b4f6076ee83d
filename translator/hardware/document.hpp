// Headings, sentences and tables, as text and as a web page with no script and no other file.
#pragma once

#include <string>
#include <vector>

namespace cu2cl::hardware {

using Row = std::vector<std::string>;

struct Table {
    /// A column whose heading begins with `>` holds numbers, and is aligned to the right.
    Row headings;
    std::vector<Row> rows;
};

/// Any of its parts may be empty.
struct Section {
    /// From 1, for the title.
    int level = 1;
    std::string heading;
    std::vector<std::string> sentences;
    Table table;
};

using Document = std::vector<Section>;

std::string as_text(const Document& document);
std::string as_html(const Document& document);

}  // namespace cu2cl::hardware
