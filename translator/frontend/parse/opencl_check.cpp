#include "frontend/opencl_check.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "frontend/source/dialect.hpp"

namespace cu2cl::frontend {

std::string first_opencl_error(const std::string& source) {
    const std::string path = "/cu2cl-virtual/kernel.cl";
    auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(source));
    auto layers = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    layers->pushOverlay(memory);
    const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), layers);

    clang::TextDiagnosticBuffer messages;
    clang::tooling::ToolInvocation invocation({"clang", "-fsyntax-only", "-target", "spir64", "-cl-std=CL1.2", "-w",
                                               "-fno-caret-diagnostics", "-resource-dir", clang_resource_folder, path},
                                              std::make_unique<clang::SyntaxOnlyAction>(), files.get());
    invocation.setDiagnosticConsumer(&messages);
    const bool has_run = invocation.run();
    if (messages.err_begin() != messages.err_end()) return messages.err_begin()->second;
    return has_run ? "" : "Clang could not read it";
}

}  // namespace cu2cl::frontend
