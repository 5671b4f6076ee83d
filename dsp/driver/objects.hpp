// The objects behind OpenCL's handles. Each starts with the dispatch table, as ICD loaders require, so none may have
// virtual functions. A command keeps every object that it uses alive until it has run.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "common/binary.hpp"
#include "common/protocol.hpp"
#include "driver/api.hpp"
#include "driver/arena.hpp"

namespace cu2cl::dsp {

class Executable;

/// `invalid` is the error for a bad handle of this type, and also marks the good ones.
template <cl_int invalid>
struct Object {
    static constexpr cl_int invalid_handle = invalid;
    const cl_icd_dispatch* dispatch = &dispatch_table();
    cl_int mark = invalid;
    std::atomic<cl_uint> references = 1;
};

template <class Type>
Type& checked(Type* handle, cl_int error = Type::invalid_handle) {
    require(handle != nullptr && handle->dispatch == &dispatch_table() && handle->mark == Type::invalid_handle, error);
    return *handle;
}

template <class Type>
void retain(Type* handle) {
    ++checked(handle).references;
}

template <class Type>
void drop_reference(Type& object) noexcept {
    if (--object.references == 0) delete &object;
}

template <class Type>
void release(Type* handle) {
    drop_reference(checked(handle));
}

/// One counted reference, or none.
template <class Type>
class Ref {
public:
    Ref() = default;
    explicit Ref(Type& object) : object_(&object) { ++object.references; }
    Ref(const Ref& other) : object_(other.object_) {
        if (object_ != nullptr) ++object_->references;
    }
    Ref(Ref&& other) noexcept : object_(other.hand_over()) {}
    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Ref() {
        if (object_ != nullptr) drop_reference(*object_);
    }

    static Ref make() {
        Ref made;
        made.object_ = new Type;
        return made;
    }

    Type* get() const { return object_; }
    Type* operator->() const { return object_; }
    Type& operator*() const { return *object_; }

    /// Passes the reference to the application.
    Type* hand_over() { return std::exchange(object_, nullptr); }

private:
    Type* object_ = nullptr;
};

cl_platform_id the_platform();
cl_device_id the_device();

/// Whether a search for devices of `type` finds ours. It finds none where QEMU is missing.
bool has_device(cl_device_type type);

/// Checks a list of devices, which may be absent.
void check_devices(cl_uint count, const cl_device_id* devices);

const std::string& compiler_path();

constexpr size_t max_buffer_bytes = global_bytes / 2;

}  // namespace cu2cl::dsp

// NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's headers name these types.

struct _cl_platform_id : cu2cl::dsp::Object<CL_INVALID_PLATFORM> {};

struct _cl_device_id : cu2cl::dsp::Object<CL_INVALID_DEVICE> {};

struct _cl_context : cu2cl::dsp::Object<CL_INVALID_CONTEXT> {
    using Notify = void (*)(const char*, const void*, size_t, void*);

    std::vector<cl_context_properties> properties;
    Notify notify = nullptr;
    void* notify_data = nullptr;

    /// Tells the application why something failed: through its callback, or else on standard error.
    void report(const std::string& message) const;
};

struct _cl_command_queue : cu2cl::dsp::Object<CL_INVALID_COMMAND_QUEUE> {
    cu2cl::dsp::Ref<_cl_context> context;
    cl_command_queue_properties properties = 0;

    /// The failure of a command that has no event to show it. The next marker or blocking call fails with it.
    std::atomic<cl_int> unreported_error = CL_SUCCESS;
    std::atomic<cl_ulong> last_packets = 0;
};

struct _cl_event : cu2cl::dsp::Object<CL_INVALID_EVENT> {
    struct Callback {
        cl_int status;
        void (*function)(cl_event, cl_int, void*);
        void* data;
    };

    cu2cl::dsp::Ref<_cl_context> context;
    cu2cl::dsp::Ref<_cl_command_queue> queue;  // none for a user event
    cl_command_type type = CL_COMMAND_USER;

    // Changed by the dispatcher, under its lock. The figures are final once the event has ended.
    std::atomic<cl_int> status = CL_SUBMITTED;
    std::vector<Callback> callbacks;
    cl_ulong queued_at = 0, started_at = 0, ended_at = 0;
    cu2cl::dsp::Counts counts{};

    bool has_ended() const { return status <= CL_COMPLETE; }
};

struct _cl_mem : cu2cl::dsp::Object<CL_INVALID_MEM_OBJECT> {
    struct Mapping {
        size_t offset;
        size_t size;
        bool for_writing;
    };
    struct Destructor {
        void (*function)(cl_mem, void*);
        void* data;
    };

    ~_cl_mem();

    cu2cl::dsp::Ref<_cl_context> context;
    cl_mem_flags flags = 0;
    size_t size = 0;
    std::byte* data = nullptr;       // in the arena
    std::byte* host_data = nullptr;  // what a map shows: `data`, unless the application gave memory outside the arena
    std::optional<cu2cl::dsp::ArenaBlock> block;  // none if `data` belongs to another buffer
    cu2cl::dsp::Ref<_cl_mem> parent;
    size_t offset_in_parent = 0;

    std::mutex mutex;
    std::vector<Mapping> mappings;
    std::vector<Destructor> destructors;
};

struct _cl_program : cu2cl::dsp::Object<CL_INVALID_PROGRAM> {
    cu2cl::dsp::Ref<_cl_context> context;
    std::optional<std::string> source;
    std::atomic<int> live_kernels = 0;

    std::mutex mutex;
    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    std::shared_ptr<cu2cl::dsp::Executable> executable;

    /// Throws unless the program has been built.
    std::shared_ptr<cu2cl::dsp::Executable> built_executable();
};

struct _cl_kernel : cu2cl::dsp::Object<CL_INVALID_KERNEL> {
    struct Argument {
        bool is_set = false;
        cl_mem buffer = nullptr;  // not retained until a launch, as the specification says
        size_t local_bytes = 0;
    };

    ~_cl_kernel() { --program->live_kernels; }

    cu2cl::dsp::Ref<_cl_program> program;
    std::shared_ptr<cu2cl::dsp::Executable> executable;
    uint32_t index = 0;
    std::vector<Argument> arguments;
    std::string argument_block;
};

// NOLINTEND(bugprone-reserved-identifier)
