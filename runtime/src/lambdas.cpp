#include "lambdas.hpp"

#include <cxxabi.h>
#include <cu2cl/internal/messages.hpp>
#include <cu2cl/lambdas.hpp>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

struct LongestFirst {
    bool operator()(const std::string& a, const std::string& b) const {
        return a.size() != b.size() ? a.size() > b.size() : a < b;
    }
};

struct FileNotes {
    /// A lambda's name holds that of any lambda round it, or among its function's template arguments.
    std::map<std::string, std::string, LongestFirst> tags;
    std::multimap<const void*, std::string> instances;
};

std::map<const void*, FileNotes>& notes() {
    // Never destroyed, since a static destructor may launch.
    static auto* const all = new std::map<const void*, FileNotes>();
    return *all;
}

/// Without spaces, which a demangler puts between two `>`.
std::string name_of(const std::type_info& type) {
    const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                           std::free);
    std::string name = text ? text.get() : type.name();
    std::erase(name, ' ');
    return name;
}

std::string with_tags(std::string name, const FileNotes& file) {
    for (const auto& [closure, tag] : file.tags) {
        for (std::size_t at = name.find(closure); at != std::string::npos; at = name.find(closure, at + 1)) {
            // Otherwise it is only the end of another name.
            if (at == 0 || name[at - 1] == '<' || name[at - 1] == ',') name.replace(at, closure.size(), tag);
        }
    }
    return name;
}

template <class Change>
bool note(const void* file, const Change& change) noexcept {
    try {
        const std::scoped_lock lock(runtime_mutex());
        change(notes()[file]);
    } catch (...) {
        report_current_exception();
    }
    return true;
}

}  // namespace

std::vector<const void*> tagged_twins(const void* kernel) {
    std::vector<const void*> twins;
    for (const auto& [address, file] : notes()) {
        const auto own = file.instances.find(kernel);
        if (own == file.instances.end()) continue;
        const std::string wanted = with_tags(own->second, file);
        for (const auto& [twin, name] : file.instances) {
            if (name == wanted) twins.push_back(twin);
        }
    }
    return twins;
}

}  // namespace cu2cl::runtime

namespace cu2cl::detail {

bool note_lambda(const void* file, const std::type_info& closure, const std::type_info& tag) noexcept {
    return runtime::note(
        file, [&](runtime::FileNotes& notes) { notes.tags[runtime::name_of(closure)] = runtime::name_of(tag); });
}

bool note_instance(const void* file, const std::type_info& instance, const void* kernel) noexcept {
    return runtime::note(
        file, [&](runtime::FileNotes& notes) { notes.instances.emplace(kernel, runtime::name_of(instance)); });
}

}  // namespace cu2cl::detail
