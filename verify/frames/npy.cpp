// NumPy's .npy format, versions 1 to 3.
#include <algorithm>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "frames/formats.hpp"

namespace cu2cl::verify {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// Reads the Python dictionary that heads the file.
class HeaderParser {
public:
    explicit HeaderParser(std::string_view text) : rest_(text) {}

    FrameFormat format;
    std::vector<Field> big_endian;

    void parse() {
        std::vector<std::string> keys;
        expect('{');
        for_each_item('}', [&] {
            const std::string key = string();
            if (std::find(keys.begin(), keys.end(), key) != keys.end()) fail("'{}' is given twice", key);
            keys.push_back(key);
            expect(':');
            if (key == "descr") {
                element_type();
            } else if (key == "fortran_order") {
                format.column_major = boolean();
            } else if (key == "shape") {
                format.shape = shape();
            } else {
                fail("the key '{}' is unknown", key);
            }
        });
        if (keys.size() != 3) fail("it lacks one of 'descr', 'fortran_order' and 'shape'");
        if (element_count(format.shape) == 0 || squeezed(format.shape).size() < 2) format.column_major = false;
    }

private:
    struct Member {
        Field field;
        bool big_endian;
    };
    struct Record {
        std::size_t size = 0;
        std::vector<Member> members;
    };

    char peek() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_.empty() ? '\0' : rest_.front();
    }

    bool accept(std::string_view token) {
        peek();
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(char token) {
        if (!accept({&token, 1})) fail("expected '{}' before \"{}\"", token, rest_.substr(0, 16));
    }

    template <class Action>
    void for_each_item(char closer, const Action& action) {
        while (peek() != closer) {
            action();
            if (!accept(",")) break;
        }
        expect(closer);
    }

    std::string string() {
        const char quote = peek() == '"' ? '"' : '\'';
        expect(quote);
        const std::string_view text = rest_.substr(0, rest_.find(quote));
        rest_.remove_prefix(text.size());
        expect(quote);
        return std::string(text);
    }

    bool boolean() {
        if (accept("True")) return true;
        if (!accept("False")) fail("'fortran_order' is neither True nor False");
        return false;
    }

    Shape shape() {
        Shape extents;
        expect('(');
        for_each_item(')', [&] {
            const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
            const std::optional<std::uint64_t> extent = parse_count(digits);
            if (!extent || extents.size() == 64) fail("the shape is malformed");
            extents.push_back(*extent);
            rest_.remove_prefix(digits.size());
            accept("L");  // Python 2's long integers
        });
        return extents;
    }

    void element_type() {
        const bool structured = peek() == '[';
        const Record element = type(0);
        if (element.members.empty()) fail("its elements hold no numbers");
        format.layout = {"record", element.size, {}};
        for (const Member& member : element.members) {
            format.layout.fields.push_back(member.field);
            if (member.big_endian) big_endian.push_back(member.field);
        }
        const Field& only = element.members.front().field;
        if (!structured) format.layout = only.width() == 2 ? Layout::complex_of(only.type) : Layout::of(only.type);
    }

    Record type(int depth) {
        if (!accept("[")) return simple_type(string());
        if (depth > deepest_nesting) fail("its type is nested too deeply");
        Record record;
        for_each_item(']', [&] {
            expect('(');
            const std::string name = string();
            expect(',');
            const Record part = type(depth + 1);
            const std::uint64_t count = accept(",") && peek() == '(' ? element_count(shape()) : 1;
            expect(')');
            append(record, name, part, count);
        });
        return record;
    }

    static Record simple_type(const std::string& text) {
        if (const std::optional<NumpyType> type = numpy_type(text)) {
            return {type->layout.size, {{type->layout.fields.front(), type->big_endian}}};
        }
        const std::optional<std::uint64_t> padding =
            text.starts_with("|V") ? parse_count(text.substr(2)) : std::nullopt;
        if (!padding) fail("the type '{}' is not an integer, or a real or complex number of up to 64 bits", text);
        return {*padding, {}};
    }

    static void append(Record& record, const std::string& name, const Record& part, std::uint64_t count) {
        if (count == 0 || part.size == 0) return;
        if (count > (largest_element - record.size) / part.size) fail("its elements are too large");
        const bool simple = part.members.size() == 1 && part.members.front().field.name.empty();
        if (part.members.empty() && !name.empty()) fail("the field '{}' holds no numbers", name);
        for (std::uint64_t index = 0; index < (simple || part.members.empty() ? 1 : count); ++index) {
            for (Member member : part.members) {
                Field& field = member.field;
                field.offset += record.size + index * part.size;
                if (simple) field.count = count;
                field.name = simple      ? name
                             : count > 1 ? formatted("{}[{}].{}", name, index, field.name)
                                         : formatted("{}.{}", name, field.name);
                if (record.members.size() == most_fields || field.name.size() > 1024) fail("its type is too large");
                record.members.push_back(member);
            }
        }
        record.size += count * part.size;
    }

    std::string_view rest_;
};

struct NpyFile {
    FrameFormat format;
    std::vector<Field> big_endian;
    Storage data;
};

NpyFile read_header(const SharedFile& file) {
    const std::string start = file->text(0, 12);
    if (start.size() < 12 || !start.starts_with(magic)) fail("{} does not start as a .npy file does", file->path());
    const int version = static_cast<unsigned char>(start[6]);
    if (version < 1 || version > 3) fail("{} has .npy version {}; versions 1 to 3 are read", file->path(), version);
    const std::byte* length_bytes = std::as_bytes(std::span(start)).data() + 8;
    const std::size_t length = version == 1 ? load<std::uint16_t>(length_bytes) : load<std::uint32_t>(length_bytes);
    const std::size_t offset = version == 1 ? 10 : 12;
    if (length > (4 << 20) || offset + length > file->size()) fail("{} is cut short in its header", file->path());

    const std::string text = file->text(offset, length);
    HeaderParser header(text);
    try {
        header.parse();
    } catch (const std::runtime_error& error) {
        fail("cannot read the header of {}: {}", file->path(), error.what());
    }
    return {header.format, header.big_endian, rest_of_file(file, offset + length, header.format)};
}

std::string type_code(Scalar type) {
    return formatted("'{}{}{}'", info(type).size == 1 ? '|' : '<', info(type).numpy_kind, info(type).size);
}

/// Empty for a union, and for a type too long for the header that NumPy accepts by default.
std::string record_type(const Layout& layout) {
    std::string text;
    std::size_t end = 0;
    const auto pad_to = [&](std::size_t offset) {
        if (offset > end) text += formatted("('', '|V{}'), ", offset - end);
    };
    for (const Field& field : layout.fields) {
        const auto unusual = [](unsigned char c) { return c < ' ' || c > '~' || c == '\'' || c == '\\'; };
        if (field.offset < end || field.name.empty() || std::any_of(field.name.begin(), field.name.end(), unusual) ||
            text.find("('" + field.name + "',") != std::string::npos || text.size() > 8000) {
            return {};
        }
        pad_to(field.offset);
        const std::string extent = field.values() > 1 ? formatted(", ({},)", field.values()) : "";
        text += formatted("('{}', {}{}), ", field.name, type_code(field.type), extent);
        end = field.offset + field.size();
    }
    pad_to(layout.size);
    return layout.fields.empty() ? "" : "[" + text + "]";
}

}  // namespace

FramePointer open_npy(const SharedFile& file) {
    NpyFile npy = read_header(file);
    return stored_frame(std::move(npy.format), std::move(npy.data), std::move(npy.big_endian));
}

Storage npy_data(const SharedFile& file) { return read_header(file).data; }

std::string npy_header(const Layout& layout, std::uint64_t size) {
    std::string type;
    std::string shape = formatted("{},", size / layout.size);
    if (layout.is_plain() && layout.fields.front().name.empty()) {
        type = type_code(layout.fields.front().type);
        if (layout.fields.front().values() > 1) shape += formatted(" {}", layout.fields.front().values());
    } else {
        type = record_type(layout);
    }
    if (type.empty() || size % layout.size != 0) return npy_header(Layout::of(Scalar::u8), size);

    std::string text = formatted("{{'descr': {}, 'fortran_order': False, 'shape': ({}), }}", type, shape);
    constexpr std::size_t prefix_size = 10;
    text.append(63 - (prefix_size + text.size()) % 64, ' ') += '\n';
    const std::string version_and_length{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)};
    return std::string(magic) + version_and_length + text;
}

}  // namespace cu2cl::verify
