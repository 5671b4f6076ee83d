#include "capture/views.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "compare/measure.hpp"
#include "format/runtime_variables.hpp"

namespace cu2cl::verify {
namespace {

/// Flattens a manifest's nested types into fields.
class Flattener {
public:
    explicit Flattener(const runtime::Manifest& manifest) : manifest_(manifest) {}

    /// Nothing for a type that is unknown, or too large or too deep to be real.
    std::optional<Layout> flatten(const std::string& type, const std::string& points_to, int depth = 0) {
        if (depth > deepest_nesting || ++steps_ > most_fields) return std::nullopt;
        if (type.ends_with('*')) return flatten("ptr", type.substr(0, type.size() - 1), depth + 1);
        if (type == "ptr" && manifest_.pointer_bytes == 4) return flatten("u32", "", depth + 1);
        if (const std::optional<Scalar> scalar = scalar_named(type)) {
            Layout layout = Layout::of(*scalar);
            layout.fields.front().points_to = points_to;
            return layout;
        }
        const format::TypeInfo* found = manifest_.find_type(type);
        if (found == nullptr) return std::nullopt;
        const format::TypeInfo& record = *found;
        if (record.size == 0 || record.size > largest_element) return std::nullopt;
        Layout layout{type, record.size, {}};
        for (const format::FieldInfo& member : record.fields) {
            const std::optional<Layout> inner = flatten(member.type, member.points_to, depth + 1);
            if (!inner || !append(layout, member, *inner)) return std::nullopt;
        }
        merge_components(layout);
        return layout;
    }

private:
    bool append(Layout& layout, const format::FieldInfo& member, const Layout& inner) {
        if (member.offset > layout.size || member.count > (layout.size - member.offset) / inner.size) return false;
        const bool simple = inner.is_plain() && inner.fields.front().name.empty();
        for (std::size_t index = 0; index < (simple ? std::min<std::size_t>(member.count, 1) : member.count); ++index) {
            steps_ += inner.fields.size() + 1;
            if (steps_ > most_fields) return false;
            const std::string name =
                simple || member.count == 1 ? member.name : formatted("{}[{}]", member.name, index);
            for (Field field : inner.fields) {
                field.name = name + (name.empty() || field.name.empty() ? "" : ".") + field.name;
                field.offset += member.offset + index * inner.size;
                if (simple) field.count *= member.count;
                layout.fields.push_back(std::move(field));
            }
        }
        return true;
    }

    /// The parts of a vector or complex number share a peak: the imaginary part of a real signal is all rounding.
    static void merge_components(Layout& layout) {
        static const std::set<std::string> vectors{"x y", "x y z", "x y z w", "re im", "real imag", "r i"};
        if (layout.fields.empty() || layout.fields.front().type == Scalar::pointer) return;
        Field merged{.type = layout.fields.front().type};
        for (const Field& field : layout.fields) {
            const std::size_t next = merged.components.size() * info(merged.type).size;
            if (field.type != merged.type || field.values() != 1 || field.offset != next) return;
            merged.components.push_back(field.name);
        }
        if (vectors.contains(join(merged.components, " "))) layout.fields = {merged};
    }

    const runtime::Manifest& manifest_;
    std::size_t steps_ = 0;
};

/// A typed pointer into a buffer.
struct Entry {
    std::string name;
    const Layout* layout;
    bool written = true;
    bool untyped = false;
};

bool in_step(std::int64_t a, std::int64_t b, const Layout& layout) {
    return (a - b) % static_cast<std::int64_t>(layout.size) == 0;
}

class Mapper {
public:
    explicit Mapper(const LaunchRecord& launch) : launch_(launch), entries_(launch.buffers.size()) {}

    std::vector<View> run() {
        for (const runtime::ArgumentInfo& argument : launch_.kernel->arguments) add_argument(argument);
        if (launch_.kernel->find(runtime::ArgumentKind::pointer_table) != nullptr) {
            for (std::size_t i = 0; i < launch_.parameters.size(); ++i) follow_parameter(i);
            for (; !unfollowed_.empty(); unfollowed_.pop_front()) follow(unfollowed_.front());
        }
        for (std::size_t buffer = 0; buffer < entries_.size(); ++buffer) partition(buffer);
        return std::move(views_);
    }

private:
    std::int64_t size_of(std::size_t buffer) const {
        return static_cast<std::int64_t>(launch_.buffers[buffer].before.size());
    }

    std::int64_t offset_in(std::size_t buffer, std::uint64_t pointer) const {
        return static_cast<std::int64_t>(pointer - launch_.buffers[buffer].address);
    }

    const Layout& layout_for(const std::string& type, const std::string& points_to = {}) {
        const auto [place, is_new] = layouts_.try_emplace({type, points_to});
        if (is_new) place->second = layout_of(*launch_.manifest, type, points_to);
        return place->second;
    }

    /// An argument may lie outside its allocation, as in `array - 1`; the runtime has chosen which allocations count.
    std::optional<std::size_t> buffer_near(std::uint64_t pointer) const {
        std::optional<std::size_t> nearest;
        std::uint64_t least = std::uint64_t{1} << 30;
        for (std::size_t i = 0; pointer != 0 && i < launch_.buffers.size(); ++i) {
            const std::uint64_t first = launch_.buffers[i].address;
            const std::uint64_t last = first + launch_.buffers[i].before.size() - 1;
            const std::uint64_t distance = pointer < first ? first - pointer : pointer - std::min(pointer, last);
            if (distance >= least) continue;
            least = distance;
            nearest = i;
        }
        return nearest;
    }

    void add_argument(const runtime::ArgumentInfo& argument) {
        std::uint64_t pointer = 0;
        if (argument.kind == runtime::ArgumentKind::buffer) {
            pointer = load<std::uint64_t>(launch_.parameters[argument.parameter].data() + argument.offset);
        }
        for (const Buffer& buffer : launch_.buffers) {
            if (argument.kind == runtime::ArgumentKind::variable && buffer.variable == argument.name)
                pointer = buffer.address;
        }
        const std::optional<std::size_t> buffer = buffer_near(pointer);
        if (!buffer) return;
        const Entry entry{argument.name, &layout_for(argument.element, argument.points_to), writes(argument.access)};
        const std::int64_t offset = offset_in(*buffer, pointer);
        const auto [place, is_new] = entries_[*buffer].try_emplace(offset, entry);
        if (!is_new && entry.written && !place->second.written) place->second = entry;
        schedule(*buffer, offset, entry);
    }

    /// The whole elements between two offsets, for a pointer at `anchor`.
    static View view_between(std::size_t buffer, std::int64_t begin, std::int64_t end, std::int64_t anchor,
                             const Entry& entry) {
        const auto size = static_cast<std::int64_t>(entry.layout->size);
        const std::int64_t first = std::min(end, begin + ((anchor - begin) % size + size) % size);
        return {buffer,
                static_cast<std::uint64_t>(first),
                static_cast<std::uint64_t>((end - first) / size),
                (first - anchor) / size,
                entry.name,
                *entry.layout,
                entry.untyped};
    }

    void schedule(std::size_t buffer, std::int64_t offset, const Entry& entry) {
        const std::vector<Field>& fields = entry.layout->fields;
        if (std::all_of(fields.begin(), fields.end(), [](const Field& field) { return field.points_to.empty(); }))
            return;
        View view = view_between(buffer, 0, size_of(buffer), offset, entry);
        if (scheduled_.emplace(buffer, view.offset, entry.layout).second) unfollowed_.push_back(std::move(view));
    }

    void follow_parameter(std::size_t index) {
        const runtime::ParameterInfo& parameter = launch_.kernel->parameters[index];
        const Layout& layout = layout_for(parameter.type);
        if (layout.size != launch_.parameters[index].size()) return;
        follow_element(layout, launch_.parameters[index].data(), [&] { return parameter.name; });
    }

    void follow(const View& view) {
        // The kernel may have stored pointers as well as loaded them.
        for (const Storage& contents : {launch_.buffers[view.buffer].before, launch_.buffers[view.buffer].after}) {
            const FramePointer frame = view.frame(contents);
            for (std::uint64_t first = 0; first < view.elements; first += piece_length(view.layout)) {
                const std::size_t count = std::min<std::uint64_t>(piece_length(view.layout), view.elements - first);
                const std::byte* elements = frame->read(first, count);
                for (std::size_t i = 0; i < count; ++i) {
                    follow_element(view.layout, elements + i * view.layout.size, [&] {
                        return formatted("{}[{}]", view.name, view.origin + static_cast<std::int64_t>(first + i));
                    });
                }
            }
        }
    }

    template <class Namer>
    void follow_element(const Layout& layout, const std::byte* element, const Namer& element_name) {
        for (const Field& field : layout.fields) {
            for (std::size_t i = 0; field.type == Scalar::pointer && !field.points_to.empty() && i < field.count; ++i) {
                add_stored(load<std::uint64_t>(element + field.offset, i), field.points_to, [&] {
                    const std::string name = element_name() + (field.name.empty() ? "" : ".") + field.value_name(i);
                    // The path down a long list is no use as a name.
                    return name.size() <= 64 ? name : formatted("{}#{}", field.points_to, ++long_names_);
                });
            }
        }
    }

    /// Pointers that step through one array, as row pointers do, make one entry: the lowest.
    template <class Namer>
    void add_stored(std::uint64_t pointer, const std::string& type, const Namer& name) {
        const std::optional<std::size_t> buffer = buffer_at(launch_.buffers, pointer);
        if (!buffer || offset_in(*buffer, pointer) == size_of(*buffer)) return;
        const std::int64_t offset = offset_in(*buffer, pointer);
        const Layout& layout = layout_for(type);
        std::map<std::int64_t, Entry>& entries = entries_[*buffer];
        const auto alike = [&](auto place) {
            return *place->second.layout == layout && in_step(place->first, offset, layout);
        };
        const auto next = entries.upper_bound(offset);
        if (next != entries.begin() && (std::prev(next)->first == offset || alike(std::prev(next)))) return;
        // The links within a pool of nodes make no better name than the pointer that led to it.
        const bool within_pool = !unfollowed_.empty() && unfollowed_.front().buffer == *buffer;
        if (within_pool && next == entries.begin() && next != entries.end() && alike(next)) return;
        const Entry entry{name(), &layout};
        if (next != entries.end() && alike(next)) entries.erase(next);
        entries.emplace(offset, entry);
        schedule(*buffer, offset, entry);
    }

    /// What lies under a pointer that is only read is named after a written one, where that has the same type.
    static void drop_read_aliases(std::map<std::int64_t, Entry>& entries) {
        const auto absorbs = [](const auto& writer, const auto& reader) {
            return writer.second.written && !reader.second.written && *writer.second.layout == *reader.second.layout &&
                   in_step(writer.first, reader.first, *writer.second.layout);
        };
        for (auto place = std::next(entries.begin()); place != entries.end();) {
            place = absorbs(*std::prev(place), *place) ? entries.erase(place) : std::next(place);
        }
        while (entries.size() > 1 && absorbs(*std::next(entries.begin()), *entries.begin()))
            entries.erase(entries.begin());
    }

    /// An entry types the bytes up to the next one; the first also types those before it.
    void partition(std::size_t buffer) {
        // Its records come in any order, with any padding. Each child is compared when it runs.
        if (launch_.buffers[buffer].variable == format::launches_variable) return;
        std::map<std::int64_t, Entry>& entries = entries_[buffer];
        if (entries.empty()) {
            const std::string& variable = launch_.buffers[buffer].variable;
            Entry entry{variable.empty() ? formatted("allocation#{}", ++untyped_) : variable, &layout_for("u8")};
            for (const runtime::VariableInfo& declared : launch_.manifest->variables) {
                if (declared.name == variable) entry.layout = &layout_for(declared.type);
            }
            entry.untyped = variable.empty();
            entries.emplace(0, entry);
        }
        drop_read_aliases(entries);
        std::int64_t begin = 0;
        for (auto place = entries.begin(); place != entries.end(); ++place) {
            const auto& [anchor, entry] = *place;
            const auto next = std::next(place);
            const std::int64_t end =
                next == entries.end() ? size_of(buffer) : std::clamp(next->first, begin, size_of(buffer));
            const View whole = view_between(buffer, begin, end, anchor, entry);
            const auto whole_begin = static_cast<std::int64_t>(whole.offset);
            const auto whole_end = whole_begin + static_cast<std::int64_t>(whole.elements * whole.layout.size);
            const Entry bytes{formatted("((char*){})", entry.name), &layout_for("u8")};
            for (const View& view : {whole, view_between(buffer, begin, whole_begin, anchor, bytes),
                                     view_between(buffer, whole_end, end, anchor, bytes)}) {
                if (view.elements != 0) views_.push_back(view);
            }
            begin = end;
        }
    }

    const LaunchRecord& launch_;
    std::map<std::pair<std::string, std::string>, Layout> layouts_;
    /// For each buffer, by offset.
    std::vector<std::map<std::int64_t, Entry>> entries_;
    std::deque<View> unfollowed_;
    std::set<std::tuple<std::size_t, std::uint64_t, const Layout*>> scheduled_;
    unsigned long_names_ = 0;
    unsigned untyped_ = 0;
    std::vector<View> views_;
};

}  // namespace

FramePointer View::frame(const Storage& contents) const {
    return stored_frame({layout, {elements}}, part_of(contents));
}

std::vector<View> views_of(const LaunchRecord& launch) { return Mapper(launch).run(); }

Layout layout_of(const runtime::Manifest& manifest, const std::string& type, const std::string& points_to) {
    const std::optional<Layout> layout = Flattener(manifest).flatten(type, points_to);
    return layout && !layout->fields.empty() ? *layout : Layout::of(Scalar::u8);
}

std::optional<std::size_t> buffer_at(const std::vector<Buffer>& buffers, std::uint64_t address) {
    const auto next = std::partition_point(buffers.begin(), buffers.end(),
                                           [&](const Buffer& buffer) { return buffer.address <= address; });
    if (next == buffers.begin() || address - next[-1].address > next[-1].before.size()) return std::nullopt;
    return next - buffers.begin() - 1;
}

}  // namespace cu2cl::verify
