#include "report/folder.hpp"

#include "base/formatted.hpp"
#include "base/system/files.hpp"
#include "base/system/folder.hpp"

namespace cu2cl::verify {
namespace {

/// Every release must go on knowing the pages of earlier ones by these.
bool is_report(const std::string& start) {
    const auto has = [&](const char* part) { return start.find(part) != std::string::npos; };
    return has(R"(content="width=device-width"><title>cu2cl survey</title>)") ||
           (has(R"(content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">)") && has("<title>cu2cl: "));
}

}  // namespace

system::Folder report_folder(const std::string& path) {
    system::Folder folder = system::Folder::create(path);
    if (!folder.contains(report_name)) return folder;
    const system::File page = folder.file(report_name);
    if (!is_report(page.text(0, 16 << 10)))
        fail("{} was not written by cu2cl; choose another folder for the report", page.path());
    if (system::is_read_only(page.path())) fail("{} is read-only; choose another folder for the report", page.path());
    return folder;
}

}  // namespace cu2cl::verify
