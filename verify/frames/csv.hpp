// Cuts text into rows of cells, through libcsv.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frames/frame.hpp"

namespace cu2cl::verify {

struct Row {
    std::size_t line = 0;
    std::vector<std::string> cells;
};

/// Up to `length` bytes from the start of the file, without a byte order mark. UTF-16 becomes UTF-8.
std::string leading_text(const File& file, std::size_t length);

/// Leaves out empty rows. A `separator` of ' ' stands for any run of blanks. Quotes that stay open make one last cell.
std::vector<Row> split_rows(std::string_view text, char separator);

}  // namespace cu2cl::verify
