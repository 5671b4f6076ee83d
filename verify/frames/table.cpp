// Tables of numbers in text: CSV, TSV, and columns between blanks.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "frames/csv.hpp"
#include "frames/formats.hpp"
#include "frames/numerals.hpp"

namespace cu2cl::verify {
namespace {

constexpr std::size_t largest_table = 256 << 20;

bool is_word(const std::string& cell) { return !is_missing(cell) && !is_numeral(cell); }

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_comment(const Row& row) {
    const std::string& first = row.cells.front();
    return first.starts_with('#') && !is_missing(first) && !first.ends_with('!') && !is_digit(first[1]);
}

std::vector<Row> rows_of(std::string_view text, char separator) {
    std::vector<Row> rows = split_rows(text, separator);
    std::erase_if(rows, is_comment);
    return rows;
}

bool is_several_numbers(const std::string& cell) {
    const std::vector<std::string> words = split_list(cell, " ");
    return words.size() > 1 && std::ranges::all_of(words, is_numeral);
}

/// The one that leaves the fewest words in the last row that it cuts into numbers; a title is no guide.
char separator_of(std::string_view text) {
    if (text.starts_with("sep=") && text.size() > 4) return text[4];
    constexpr std::size_t sample = 64 << 10;
    if (text.size() > sample) text.remove_prefix(text.find_last_of("\r\n", text.size() - sample) + 1);
    char best = ',';
    std::pair<std::size_t, std::ptrdiff_t> best_score;
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
        const std::vector<Row> rows = rows_of(text, separator);
        const auto last = std::find_if(rows.rbegin(), rows.rend(),
                                       [](const Row& row) { return std::ranges::any_of(row.cells, is_numeral); });
        if (last == rows.rend() || (last->cells.size() == 1 && separator != ',')) continue;
        const auto has_blanks_too = [](const Row& row) { return std::ranges::any_of(row.cells, is_several_numbers); };
        if (separator == '\t' && std::ranges::any_of(rows, has_blanks_too)) continue;
        const std::pair score{last->line, -std::ranges::count_if(last->cells, is_word)};
        if (score > best_score) std::tie(best, best_score) = std::pair{separator, score};
    }
    return best;
}

std::vector<bool> words_in(const Row& row) {
    std::vector<bool> words(row.cells.size());
    std::transform(row.cells.begin(), row.cells.end(), words.begin(), is_word);
    return words;
}

/// As pandas heads columns that have no names: ",0,1,2".
bool numbers_the_columns(const Row& row) {
    for (std::size_t column = 1; column < row.cells.size(); ++column) {
        if (row.cells[column] != std::to_string(column - 1)) return false;
    }
    return row.cells.size() > 1 && row.cells.front().empty();
}

/// Such as 1.5f or 1.#INF: not read, but no name either.
bool starts_as_number(const std::string& cell) {
    if (cell.find(' ') != std::string::npos) return is_several_numbers(cell);
    return is_digit(cell[std::min(cell.find_first_not_of("+-(."), cell.size())]);
}

class TableFrame final : public Frame {
public:
    TableFrame(FrameFormat format, std::vector<std::byte> values)
        : Frame(std::move(format)), values_(std::move(values)) {}
    const std::byte* read(std::uint64_t first, std::size_t /*count*/) override {
        return values_.data() + first * layout().size;
    }

private:
    std::vector<std::byte> values_;
};

class TableReader {
public:
    TableReader(std::string path, std::string_view text)
        : path_(std::move(path)), separator_(separator_of(text)), rows_(rows_of(text, separator_)) {}

    FramePointer read(bool as_float) {
        drop_heading();
        sort_columns();
        if (separator_ == ',') check_comma_is_separator();
        const char decimal_mark = find_decimal_mark();
        for_each_number([&](const Row&, std::string& cell) {
            cell = is_missing(cell) ? "nan" : plain_numeral(cell, decimal_mark).value();
        });
        if (as_float) return reals<float>(Scalar::f32);
        if (FramePointer frame = integers<std::int32_t>(Scalar::i32)) return frame;
        if (FramePointer frame = integers<std::int64_t>(Scalar::i64)) return frame;
        if (FramePointer frame = integers<std::uint64_t>(Scalar::u64)) return frame;
        return reals<double>(Scalar::f64);
    }

private:
    [[noreturn]] void refuse(const Row& row, const std::string& cause) const {
        fail("{}, line {}: {}", path_, row.line, printable(cause));
    }

    template <class Action>
    void for_each_number(const Action& action) {
        for (Row& row : rows_) {
            for (const std::size_t column : number_columns_) action(row, row.cells[column]);
        }
    }

    void drop_heading() {
        const auto has_number = [](const Row& row) { return std::ranges::any_of(row.cells, is_numeral); };
        const auto last = std::find_if(rows_.rbegin(), rows_.rend(), has_number);
        if (last == rows_.rend()) fail("{} is text, but holds no table of real numbers", path_);
        const std::vector<bool> usual = words_in(*last);
        auto row = rows_.begin();
        for (; &*row != &*last; ++row) {
            if (numbers_the_columns(*row)) continue;
            const bool has_word = std::ranges::any_of(row->cells, is_word);
            if (!has_word || std::ranges::all_of(row->cells, starts_as_number)) break;
            const bool is_as_wide = row->cells.size() == usual.size();
            if (has_number(*row)) {
                // With the table's length it is a row, though perhaps one with a fault.
                if (is_as_wide && (!row->cells.back().empty() || words_in(*row) == usual)) break;
                text_.numbers_above.push_back(join(row->cells, " "));
            } else if (!text_.header.empty() && words_in(*row) == usual) {
                break;
            } else if (is_as_wide && std::ranges::count(row->cells, "") <= 1 && words_in(*row) != usual) {
                text_.header = row->cells;
            }
        }
        rows_.erase(rows_.begin(), row);
    }

    /// A column holds numbers, or labels, or nothing.
    void sort_columns() {
        std::size_t width = 0;
        for (const Row& row : rows_) {
            for (std::size_t column = width; column < row.cells.size(); ++column) {
                if (!row.cells[column].empty()) width = column + 1;
            }
        }
        const auto is_short = [&](const Row& row) { return row.cells.size() < width; };
        if (const auto row = std::ranges::find_if(rows_, is_short); row != rows_.end()) {
            refuse(*row, formatted("it has {}, and line {} has {}. Start a remark with #{}",
                                   counted(row->cells.size(), "cell"), std::ranges::find_if_not(rows_, is_short)->line,
                                   width, separator_ == ',' ? "; if commas are decimal, add a first line sep=;" : ""));
        }
        for (std::size_t column = 0; column < width; ++column) {
            const auto first = [&](auto test) {
                return std::ranges::find_if(rows_, [&](const Row& row) { return test(row.cells[column]); });
            };
            const auto word = first(is_word);
            if (word == rows_.end()) {
                if (first([](const std::string& cell) { return !cell.empty(); }) != rows_.end())
                    number_columns_.push_back(column);
            } else if (first(is_numeral) != rows_.end()) {
                refuse(*word, formatted("'{:.40}' is not a number, as others in its column are", word->cells[column]));
            } else {
                for (const Row& row : rows_) text_.labels.push_back(row.cells[column]);
            }
        }
    }

    /// As two integers, 1,05 would equal 1,5, and -0,5 would equal 0,5.
    void check_comma_is_separator() const {
        if (number_columns_.size() != 2 || !text_.labels.empty()) return;
        const Row* doubtful = nullptr;
        for (const Row& row : rows_) {
            const std::string& whole = row.cells[number_columns_[0]];
            const std::string& fraction = row.cells[number_columns_[1]];
            if ((whole + fraction).find_first_of(".,") != std::string::npos) return;
            if (!doubtful && (whole == "-0" || (fraction.size() > 1 && fraction[0] == '0'))) doubtful = &row;
        }
        if (doubtful == nullptr) return;
        refuse(*doubtful, formatted("'{}' may be one number or two; if commas are decimal, add a first line sep=;",
                                    join(doubtful->cells, ",")));
    }

    char find_decimal_mark() {
        std::optional<char> mark;
        std::optional<Row> doubtful;
        for_each_number([&](const Row& row, const std::string& cell) {
            if (cell.find_first_of(".,") == std::string::npos) return;
            const bool fits_point = plain_numeral(cell, '.').has_value();
            if (fits_point && plain_numeral(cell, ',')) {
                if (!doubtful && cell.find(',') != std::string::npos) doubtful = Row{row.line, {cell}};
                return;
            }
            const char own = fits_point ? '.' : ',';
            if (mark.value_or(own) != own)
                refuse(row, formatted("'{}' has another decimal mark than the numbers before it", cell));
            mark = own;
        });
        if (!mark && doubtful) {
            refuse(*doubtful, formatted("the comma in '{}' may be decimal or mark thousands; save the numbers with a "
                                        "decimal point and no grouping",
                                        doubtful->cells.front()));
        }
        return mark.value_or('.');
    }

    /// Null unless every number is one of that type.
    template <class T>
    FramePointer integers(Scalar type) {
        std::vector<T> values;
        for (const Row& row : rows_) {
            for (const std::size_t column : number_columns_) {
                const std::string& cell = row.cells[column];
                const char* end = cell.data() + cell.size();
                if (std::from_chars(cell.data(), end, values.emplace_back()) != std::from_chars_result{end, {}})
                    return nullptr;
            }
        }
        return frame_of(type, values);
    }

    template <class T>
    FramePointer reals(Scalar type) {
        std::vector<T> values;
        for_each_number([&](const Row& row, const std::string& cell) {
            const double value = parse_real(cell).value();
            values.push_back(static_cast<T>(value));
            if (std::isinf(values.back()) && !std::isinf(value))
                refuse(row, formatted("{} is too large for {}", cell, info(type).numpy_name));
        });
        return frame_of(type, values);
    }

    template <class T>
    FramePointer frame_of(Scalar type, const std::vector<T>& values) {
        std::vector<double> peaks(number_columns_.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            const double magnitude = std::abs(static_cast<double>(values[i]));
            if (std::isfinite(magnitude)) peaks[i % peaks.size()] = std::max(peaks[i % peaks.size()], magnitude);
        }
        // Rows that have names need not share a scale either.
        text_.least_peak = text_.labels.empty() ? std::ranges::min(peaks) : 0;
        FrameFormat format{Layout::of(type), {rows_.size(), peaks.size()}};
        format.table = std::make_shared<const TableText>(std::move(text_));
        const ByteSpan bytes = std::as_bytes(std::span(values));
        return std::make_unique<TableFrame>(std::move(format), std::vector(bytes.begin(), bytes.end()));
    }

    std::string path_;
    char separator_;
    std::vector<Row> rows_;
    std::vector<std::size_t> number_columns_;
    TableText text_;
};

}  // namespace

FramePointer open_table(const File& file, const RawFormat& raw) {
    if (file.size() > largest_table)
        fail("{} is text of more than {} MiB; save it as .npy", file.path(), largest_table >> 20);
    const std::string text = leading_text(file, largest_table);
    if (text.find('\0') != std::string::npos)
        fail("{} is not text in UTF-8, or in UTF-16 with a byte order mark", file.path());
    return TableReader(file.path(), text).read(raw.type && raw.type->layout == Layout::of(Scalar::f32));
}

}  // namespace cu2cl::verify
