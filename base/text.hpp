// Small functions on strings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cu2cl {

/// Without the spaces, tabs and line ends around it.
std::string_view trim(std::string_view text);

/// Splits at `separator`, and drops empty pieces.
std::vector<std::string> split(std::string_view text, char separator = ' ');

/// A list as users type it: splits at any of `separators`, trims each item, and drops empty ones.
std::vector<std::string> split_list(std::string_view text, std::string_view separators = ",");

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// Of ASCII letters only, whatever the locale.
std::string lower_case(std::string text);

bool is_word_character(char c);

/// Every run of letters, digits and underscores, in order.
std::vector<std::string> words_in(std::string_view text);

/// A C string literal, with its quotes.
std::string string_literal(std::string_view bytes);

/// Replaces control characters, so that a name from a file cannot drive the terminal.
std::string printable(std::string text);

/// Orders "frame2" before "frame10".
bool natural_less(std::string_view left, std::string_view right);

}  // namespace cu2cl
