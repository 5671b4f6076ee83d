// Kernels that are instantiated with lambdas; see cu2cl/lambdas.hpp.
#pragma once

#include <map>
#include <string>
#include <typeinfo>
#include <vector>

namespace cu2cl::runtime {

class LambdaNotes {
public:
    void add_lambda(const void* file, const std::type_info& closure, const std::type_info& tag);
    void add_instance(const void* file, const std::type_info& instance, const void* kernel);

    /// The addresses that stand for the same instance as `kernel`, with tags in place of its lambdas.
    std::vector<const void*> tagged_twins(const void* kernel) const;

private:
    struct LongestFirst {
        bool operator()(const std::string& a, const std::string& b) const {
            return a.size() != b.size() ? a.size() > b.size() : a < b;
        }
    };

    struct FileNotes {
        std::string with_tags(std::string name) const;

        /// A lambda's name holds that of any lambda round it, or among its function's template arguments.
        std::map<std::string, std::string, LongestFirst> tags;
        std::multimap<const void*, std::string> instances;
    };

    std::map<const void*, FileNotes> files_;
};

}  // namespace cu2cl::runtime
