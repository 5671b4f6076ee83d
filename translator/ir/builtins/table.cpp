#include "ir/builtins/table.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"

namespace cu2cl::builtins {
namespace {

const std::multimap<std::string_view, const Builtin*>& rows_by_name() {
    static const auto index = [] {
        std::multimap<std::string_view, const Builtin*> rows;
        for (const Builtin& row : table()) rows.emplace(row.name, &row);
        return rows;
    }();
    return index;
}

const char* unsigned_name(std::uint64_t size) {
    if (size <= 2) return size == 1 ? "uchar" : "ushort";
    return size == 4 ? "uint" : "ulong";
}

const std::multimap<Id, const Builtin*>& rows_by_id() {
    static const auto index = [] {
        std::multimap<Id, const Builtin*> rows;
        for (const Builtin& row : table()) rows.emplace(row.id, &row);
        return rows;
    }();
    return index;
}

template <class Index, class Key>
const Builtin* first_for(const Index& index, const Key& key, const ir::Type& subject) {
    const auto [begin, end] = index.equal_range(key);
    for (auto row = begin; row != end; ++row) {
        const std::vector<std::string> types = split(row->second->types);
        if (types.empty() || std::ranges::count(types, ir::word_for(subject)) > 0) return row->second;
    }
    return nullptr;
}

}  // namespace

bool Builtin::uses(std::size_t argument) const {
    return converts(argument) || pattern.find("$" + std::to_string(argument)) != std::string::npos;
}

bool Builtin::converts(std::size_t argument) const {
    return pattern.find("@" + std::to_string(argument)) != std::string::npos;
}

std::size_t Builtin::argument_count() const {
    std::size_t count = 0;
    for (std::size_t at = 0; at + 1 < pattern.size(); ++at) {
        const char next = pattern[at + 1];
        if ((pattern[at] == '$' || pattern[at] == '@') && next >= '0' && next <= '9')
            count = std::max<std::size_t>(count, next - '0' + 1);
    }
    return count;
}

bool Builtin::has_prototype() const { return pattern.starts_with("cu2cl_") && pattern.find('(') == pattern.rfind('('); }

void Rows::add(std::string_view names, const std::string& types, const std::string& pattern, Effect effect) {
    for (const std::string& name : split(names)) {
        all.push_back({name, types, replace_all(pattern, "$N", name), effect, topic_});
    }
}

void Rows::add_math(std::string_view names, const std::string& pattern, Effect effect) {
    for (const std::string& name : split(names)) {
        const std::string named = replace_all(pattern, "$N", name);
        add(name, "float double", named, effect);
        add(name + "f", "float", named, effect);
    }
}

const std::vector<Builtin>& table() {
    static const std::vector<Builtin> all = [] {
        Rows rows;
        add_math_rows(rows);
        add_integer_rows(rows);
        add_memory_rows(rows);
        add_group_rows(rows);
        add_schedule_rows(rows);
        add_ptx_rows(rows);
        add_construct_rows(rows);
        add_ids_and_traits(rows);
        return std::move(rows.all);
    }();
    return all;
}

bool has_name(std::string_view name) { return rows_by_name().contains(name); }

const Builtin* find(std::string_view name, const ir::TypeRef& subject) {
    return first_for(rows_by_name(), name, *subject);
}

const Builtin* find(Id id, const ir::TypeRef& subject) { return first_for(rows_by_id(), id, *subject); }

const Builtin* native_row(const ir::Expr& call) { return find("nvidia." + call.builtin->name, subject_of(call)); }

const Builtin* ranked_row(const ir::Expr& call) { return find("ranked." + call.builtin->name, subject_of(call)); }

const Builtin* fast_row(const ir::Expr& call) {
    const ir::TypeRef subject = subject_of(call);
    return subject->is(ir::Scalar::Float) ? find(call.builtin->fast_name, subject) : nullptr;
}

ir::TypeRef subject_of(const ir::Expr& call) {
    if (call.operands.empty() || is(call, Id::InlinePtx)) return call.type;
    const ir::TypeRef& first = call[0].type;
    if (first->is_pointer()) return ir::unqualified(first->element);
    const bool describes_argument = call.type->is_void() || (call.type->is_integer() && first->is_floating());
    return ir::unqualified(describes_argument ? first : call.type);
}

std::string instantiate_type(std::string text, const ir::Type& subject) {
    text = replace_all(std::move(text), "$T", ir::word_for(subject));
    text = replace_all(std::move(text), "$U", unsigned_name(ir::size_of(subject)));
    return replace_all(std::move(text), "$F", subject.is(ir::Scalar::Float) ? "f" : "");
}

std::string pattern_for(const ir::Expr& call) {
    std::string text = instantiate_type(call.builtin->pattern, *subject_of(call));
    if (call.operands.size() > 1) text = replace_all(std::move(text), "$V", ir::word_for(*call[1].type));
    text =
        replace_all(replace_all(std::move(text), "$Q", ir::word_for(*call.type)), "$P", ir::name_of(call.type->space));
    const char* last_space = "";
    for (const ir::Expr& argument : call.operands) {
        if (!argument.type->is_pointer()) continue;
        last_space = ir::name_of(argument.type->space);
        text = replace_all(std::move(text), "$S", last_space);
    }
    return replace_all(std::move(text), "$R", last_space);
}

std::string coverage_section() {
    std::vector<std::string> topics;
    std::map<std::string, std::set<std::string>> names;
    for (const Builtin& row : table()) {
        if (row.topic.empty()) continue;
        if (!names.contains(row.topic)) topics.push_back(row.topic);
        names[row.topic].insert("`" + replace_all(row.name, "ptx.", "") + "`");
    }
    std::string out;
    for (const std::string& topic : topics) {
        out += "\n### " + topic + "\n\n" + join({names[topic].begin(), names[topic].end()}, " ") + "\n";
    }
    return out;
}

}  // namespace cu2cl::builtins
