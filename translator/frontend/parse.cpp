// Runs Clang over a file, for the device and for the host side by side.
#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/thread.h>

#include <exception>
#include <future>

#include "frontend/dialect.hpp"
#include "frontend/frontend.hpp"
#include "frontend/host_scan.hpp"
#include "frontend/import.hpp"
#include "frontend/preprocessor_watch.hpp"
#include "frontend/public_names.hpp"

namespace cu2cl::frontend {
namespace {

class DialectFile : public llvm::vfs::File {
public:
    DialectFile(const llvm::vfs::Status& status, std::string text)
        : status_(llvm::vfs::Status::copyWithNewSize(status, text.size())), text_(std::move(text)) {}

    llvm::ErrorOr<llvm::vfs::Status> status() override { return status_; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t /*size*/,
                                                                 bool /*terminated*/, bool /*is_volatile*/) override {
        return llvm::MemoryBuffer::getMemBufferCopy(text_, name);
    }
    std::error_code close() override { return {}; }

private:
    llvm::vfs::Status status_;
    std::string text_;
};

class DialectFileSystem : public llvm::vfs::ProxyFileSystem {
public:
    explicit DialectFileSystem(const ParseOptions& options)
        : ProxyFileSystem(llvm::vfs::getRealFileSystem()), options_(options) {}

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
        auto file = ProxyFileSystem::openFileForRead(path);
        if (!file) return file;
        const auto status = (*file)->status();
        if (!status || !status->isRegularFile()) return file;
        const auto buffer = (*file)->getBuffer(path);
        if (!buffer) return buffer.getError();
        if (auto detour =
                detour_to_stand_in(path.str(), status->getSize(), options_.cuda_root, options_.stand_in_folder)) {
            return std::make_unique<DialectFile>(*status, *std::move(detour));
        }
        return std::make_unique<DialectFile>(*status, as_nvcc_reads(path.str(), (*buffer)->getBuffer().str()));
    }

private:
    const ParseOptions& options_;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system(const ParseOptions& options) {
    auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    memory->addFile(prelude_path, 0, llvm::MemoryBuffer::getMemBuffer(prelude_source));
    auto layers =
        llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::makeIntrusiveRefCnt<DialectFileSystem>(options));
    layers->pushOverlay(memory);
    return layers;
}

/// One side's results.
struct Side {
    std::string compiler_errors;
    HostSites sites;
    SkippedCode skipped;
    Diagnostics refusals;
    /// Exceptions must not pass through Clang, which is built without them.
    std::exception_ptr fault;
};

using Work = std::function<void(clang::ASTContext&, SourceIndex&, Side&)>;

class Consumer : public clang::ASTConsumer {
public:
    Consumer(clang::CompilerInstance& compiler, const ParseOptions& options, const Work& work, Side& side)
        : index_(compiler.getPreprocessor(), options.cuda_root, options.stand_in_folder), work_(work), side_(side) {
        watch_preprocessor(compiler.getPreprocessor(), index_, side.sites, side.skipped);
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (context.getDiagnostics().hasErrorOccurred()) return;
        try {
            work_(context, index_, side_);
        } catch (...) {
            side_.fault = std::current_exception();
        }
    }

private:
    SourceIndex index_;
    const Work& work_;
    Side& side_;
};

class Action : public clang::ASTFrontendAction {
public:
    Action(const ParseOptions& options, const Work& work, Side& side) : options_(options), work_(work), side_(side) {}

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef /*file*/) override {
        // Silences "1 error generated when compiling for host".
        compiler.getDiagnosticOpts().ShowCarets = false;
        return std::make_unique<Consumer>(compiler, options_, work_, side_);
    }

private:
    const ParseOptions& options_;
    const Work& work_;
    Side& side_;
};

Side parse_side(const std::string& path, const ParseOptions& options, bool for_device, const Work& work) {
    std::vector<std::string> arguments = clang_arguments(options.cuda_root, for_device);
    if (!options.stand_in_folder.empty()) arguments.push_back("-I" + options.stand_in_folder);
    arguments.insert(arguments.end(), options.flags.begin(), options.flags.end());
    arguments.push_back(path.starts_with('-') ? "./" + path : path);

    Side side;
    llvm::raw_string_ostream messages(side.compiler_errors);
    clang::DiagnosticOptions style;
    clang::TextDiagnosticPrinter printer(messages, style);
    const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), file_system(options));
    clang::tooling::ToolInvocation invocation(arguments, std::make_unique<Action>(options, work, side), files.get());
    invocation.setDiagnosticConsumer(&printer);
    if (invocation.run() && printer.getNumErrors() == 0) {
        side.compiler_errors.clear();
    } else if (side.compiler_errors.empty()) {
        side.compiler_errors = path + ": error: Clang could not parse this file\n";
    }
    if (side.fault) std::rethrow_exception(side.fault);
    return side;
}

}  // namespace

void run_with_deep_stack(const std::function<void()>& work) {
    constexpr unsigned stack_bytes = 1U << 30;
    std::packaged_task<void()> task(work);
    llvm::thread(std::optional<unsigned>(stack_bytes), [&] { task(); }).join();
    task.get_future().get();
}

std::set<std::string> public_names_of(const std::string& header, const ParseOptions& options) {
    std::set<std::string> names;
    const Side side = parse_side(options.stand_in_folder + "/" + header, options, true,
                                 [&](clang::ASTContext& context, SourceIndex& index, Side& /*side*/) {
                                     names = public_names_in(*context.getTranslationUnitDecl(), index);
                                 });
    if (!side.compiler_errors.empty()) throw InternalError(side.compiler_errors);
    return names;
}

ParsedFile parse(const std::string& path, const ParseOptions& options) {
    ParsedFile parsed;
    parsed.module = std::make_unique<ir::Module>();
    Side host;
    std::future<void> host_done = std::async(std::launch::async, run_with_deep_stack, [&] {
        host = parse_side(path, options, false, [&](clang::ASTContext& context, SourceIndex& index, Side& side) {
            const clang::SourceManager& manager = context.getSourceManager();
            parsed.source = index.locate(manager.getLocForStartOfFile(manager.getMainFileID())).file;
            scan_host_code(context, index, !options.selects, side.sites, side.refusals);
        });
    });
    std::set<std::string> device_kernels;
    Side device = parse_side(path, options, true, [&](clang::ASTContext& context, SourceIndex& index, Side& side) {
        ImportedKernels kernels = import_module(context, index, options, *parsed.module, side.refusals);
        parsed.kernel_names = std::move(kernels.cuda_names);
        parsed.refused_kernels = std::move(kernels.refused);
        parsed.linkage = std::move(kernels.linkage);
        device_kernels = std::move(kernels.identities);
    });
    host_done.get();

    parsed.compiler_errors = device.compiler_errors.empty() ? host.compiler_errors : device.compiler_errors;
    parsed.refusals = std::move(device.refusals);
    parsed.refusals.insert(parsed.refusals.end(), host.refusals.begin(), host.refusals.end());
    parsed.host = std::move(host.sites);
    if (!parsed.compiler_errors.empty()) return parsed;

    for (const auto& [identity, where] : parsed.host.kernels) {
        if (device_kernels.contains(identity)) continue;
        parsed.refusals.push_back({where, "this kernel exists for the host but not for the device",
                                   "do not let a kernel's definition or instantiation depend on __CUDA_ARCH__"});
    }
    // The other way round, it can never be launched, and the host could not name it.
    std::erase_if(parsed.module->kernels, [&](const ir::Kernel& kernel) {
        return !parsed.host.kernels.contains(kernel.host_name + kernel.host_signature);
    });
    for (const auto& [key, where] : host.skipped) {
        if (device.skipped.contains(key))
            parsed.skipped_code.push_back(
                {where, "this CUDA code is in a branch that these flags skip, and is not ported", {}});
    }
    // A header that only the device includes is an input too.
    for (const auto& [file_path, sites] : device.sites.files) parsed.host.files[file_path].file = sites.file;
    return parsed;
}

}  // namespace cu2cl::frontend
