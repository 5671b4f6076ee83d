// Small string functions that the whole translator uses.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cu2cl {

bool is_word_character(char c);

/// Splits at `separator`, and drops empty pieces.
std::vector<std::string> split(std::string_view text, char separator = ' ');

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// Every run of letters, digits and underscores, in order.
std::vector<std::string> words_in(std::string_view text);

/// A C string literal, with its quotes.
std::string string_literal(std::string_view bytes);

/// 64-bit FNV-1a in 16 hex digits, as manifests hold it.
std::string checksum(std::string_view text);

}  // namespace cu2cl
