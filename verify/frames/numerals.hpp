// Numbers as programs and spreadsheets write them: 1.5e3, 1,5, 1,234.5, 1.234,5, 1.5D+03, nan, -inf.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cu2cl::verify {

/// The cell in C's spelling, if it is a number when `decimal_mark` is '.' or ','. The other may group thousands.
std::optional<std::string> plain_numeral(std::string_view cell, char decimal_mark);

/// With either decimal mark.
bool is_numeral(std::string_view cell);

/// Empty, or a word for "no value", such as NA.
bool is_missing(std::string_view cell);

}  // namespace cu2cl::verify
