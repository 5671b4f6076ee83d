#include "board/channels.hpp"

#include <algorithm>

#include "board/kernel_text.hpp"

namespace cu2cl::board {
namespace {

ChannelUse own_use(const Source& source, const std::set<std::size_t>& kernel) {
    ChannelUse use;
    for (const std::size_t index : source.needed_by(kernel)) {
        const Tokens& tokens = source.items[index].tokens;
        for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
            if (!tokens[at + 1].is("(")) continue;
            if (tokens[at].text.starts_with("read_channel_")) use.reads.insert(tokens[at + 2].text);
            if (tokens[at].text.starts_with("write_channel_")) use.writes.insert(tokens[at + 2].text);
        }
    }
    return use;
}

bool meet(const Names& a, const Names& b) {
    return std::ranges::any_of(a, [&](const std::string& name) { return b.contains(name); });
}

void add_autorun_kernels(const Source& source, ChannelUse& use) {
    std::vector<ChannelUse> apart;
    for (std::size_t index = 0; index < source.items.size(); ++index) {
        if (source.items[index].is_autorun()) apart.push_back(own_use(source, {index}));
    }
    const auto joins = [&](const ChannelUse& other) {
        if (!meet(other.reads, use.writes) && !meet(other.writes, use.reads)) return false;
        use.add(other);
        return true;
    };
    while (std::erase_if(apart, joins) != 0) {
    }
}

/// `buffer = CU2CL_ADVANCE(buffer, buffer_offset);` does not count.
bool is_idle(const Tokens& body, const std::string& buffer) {
    auto uses = std::ranges::count(body, buffer, &Token::text);
    for (std::size_t at = 0; at + 2 < body.size(); ++at) {
        if (body[at].is(buffer) && body[at + 1].is("=") && body[at + 2].is("CU2CL_ADVANCE")) uses -= 2;
    }
    return uses <= 0;
}

}  // namespace

void ChannelUse::add(const ChannelUse& other) {
    reads.insert(other.reads.begin(), other.reads.end());
    writes.insert(other.writes.begin(), other.writes.end());
}

std::string ChannelUse::open_end() const {
    for (const std::string& channel : writes) {
        if (!reads.contains(channel)) return "the kernel that reads the channel " + channel;
    }
    for (const std::string& channel : reads) {
        if (!writes.contains(channel)) return "the kernel that writes the channel " + channel;
    }
    return {};
}

std::optional<ChannelUse> channel_use(const std::string& source, const format::KernelInfo& kernel) {
    if (source.find("_channel_") == std::string::npos) return std::nullopt;
    Source items(source, "the file with " + kernel.name);
    ChannelUse use = own_use(items, items.declarations_of(kernel.entry));
    if (use.reads.empty() && use.writes.empty()) return std::nullopt;
    add_autorun_kernels(items, use);
    const Item* item = items.find_kernel(kernel.entry);
    const std::optional<KernelText> text =
        item != nullptr ? KernelText::of(*item, kernel.arguments.size()) : std::nullopt;
    for (std::size_t index = 0; text && index < kernel.arguments.size(); ++index) {
        if (kernel.arguments[index].kind == format::ArgumentKind::buffer &&
            is_idle(text->body, text->parameter_name(index)))
            use.idle_buffers.insert(index);
    }
    return use;
}

}  // namespace cu2cl::board
