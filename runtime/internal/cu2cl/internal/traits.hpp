// All that the runtime and its libraries know of particular drivers. Code asks for a trait, never for a driver;
// core/drivers/traits.cpp says which driver has which. The defaults are those of a driver that does as OpenCL says.
#pragma once

#include <cu2cl/internal/drivers.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

namespace cu2cl::runtime {

struct DriverTraits {
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

    /// What a manifest's `runs_on` calls such a device. Empty if it runs only the portable form.
    std::string_view device_class;
    /// Neighbouring work-items run in step, as on a GPU, and not one after another.
    bool runs_items_in_step = false;
    /// It is a GPU that CUDA supports, and answers cl_nv_device_attribute_query.
    bool has_cuda_attributes = false;
    /// The portable form is so much worse there that a launch which falls back to it is worth a note.
    bool needs_own_form = false;
    /// It has a few cores, for which an FFT is a nest of loops, and not a kernel with many threads.
    bool wants_serial_fft = false;
    /// It is an FPGA, for which an FFT is a pipeline of a fixed size that can be compiled ahead of time.
    bool wants_streaming_fft = false;
    /// Its table of functions ends with those of OpenCL 1.1, whatever version it reports.
    bool lacks_calls_of_1_2 = false;

    // Queues.
    /// It runs commands one at a time, and is used by one thread at a time, without events: the host does all the
    /// waiting.
    bool simulated = false;
    /// It starts a command without a clFlush, which would add a microsecond or two to each launch.
    bool starts_at_once = false;
    /// It starts a queue's next command only inside a call, and so clFlush blocks until the last one has started.
    bool flush_blocks = false;
    /// Only copies and fills run beside a kernel.
    bool runs_one_kernel = false;
    /// Commands of several queues may use one buffer at once, and see each other's writes.
    bool shares_buffers_between_queues = false;
    /// Its context's callback tells what no call returns. Other drivers use that to repeat their errors.
    bool reports_through_callback = false;
    /// After an illegal address, clFinish calls the queue invalid.
    bool fault_invalidates_queue = false;
    /// A kernel that it cannot compile at the launch is skipped, and only its event says so.
    bool drops_kernels = false;
    /// A thread may not call it once its thread-local objects are gone.
    bool has_thread_local_state = false;

    // Kernels.
    /// They are machine code in this process, if the device also shares the host's memory.
    bool runs_host_code = false;
    /// An integer division by zero raises the processor's signal.
    bool division_traps = false;
    bool has_unlisted_int64_atomics = false;
    /// It reports the smallest limit on arguments that OpenCL allows, and has none.
    bool has_unlimited_arguments = false;
    /// It takes a struct that is passed by value for a buffer.
    bool lacks_struct_arguments = false;
    /// A kernel runs in larger groups than CL_KERNEL_WORK_GROUP_SIZE says.
    bool understates_group_size = false;
    /// CL_KERNEL_LOCAL_MEM_SIZE counts a few bytes of the driver's, which take nothing from the kernel's arrays.
    bool overstates_local_use = false;
    /// A __local array may have all that CUDA lets a kernel opt in to, but an argument only the 48 KiB reported.
    bool has_large_local_arrays = false;
    /// If not 0, this stands for CL_DEVICE_LOCAL_MEM_SIZE, which says nothing.
    std::size_t local_bytes = 0;
    /// The build option, up to its number, that limits registers. Set if a block may be refused for lack of them.
    std::string_view register_limit_option;

    // Memory.
    /// One buffer may take all the memory, whatever CL_DEVICE_MAX_MEM_ALLOC_SIZE says.
    bool understates_buffer_size = false;
    /// It copies asynchronously, and at full speed, only to and from memory that it has pinned, by mapping it.
    bool pins_by_mapping = false;
    /// How to make a buffer that the host and a running kernel both work on, where they cannot share other memory.
    enum class HostBuffers : std::uint8_t { none, by_allocation_flag, by_nvidia_extension };
    HostBuffers host_buffers = HostBuffers::none;
    /// Copies work in the memory of a CL_MEM_USE_HOST_PTR buffer, but kernels work in a copy of it.
    bool stages_host_buffers = false;
    /// A launch holds no reference to its buffers, so one that is released is gone before the kernel runs.
    bool launch_forgets_buffers = false;
    /// Some buffers have an address only during a launch that they are an argument of.
    bool maps_buffers_for_each_launch = false;
    /// It reports invalid accesses and races. So buffers get no padding, and each of their bytes costs it a record.
    bool checks_accesses = false;
    /// In a copy of a box.
    bool ignores_host_pitches = false;

    // Builds.
    bool loads_binaries = true;
    /// A program with more kernels than this is not put in cu2cl's cache.
    std::size_t most_cached_kernels = unlimited;
    /// It keeps PoCL's cache of files on this machine.
    bool has_file_cache = false;
    /// Environment variables that change its compiler's code.
    std::array<const char*, 2> compiler_settings{};
    /// For every build from source.
    std::string_view compiler_options;
    /// Of the binaries that the vendor's offline compiler makes.
    std::string_view vendor_binary_suffix;
    /// Fast math flushes denormal numbers, as under nvcc.
    bool fast_math_flushes = false;

    // Faults of its compiler; docs/devices.md lists them.
    bool optimiser_is_unsound = false;
    bool optimiser_breaks_general_barriers = false;
    /// In a kernel with barriers, it adds more to the loops that it takes for uniform, and often misjudges them.
    bool misjudges_loops = false;
    /// Names the drivers that get some general barriers wrong whatever is done.
    std::string_view breaks_general_barriers;
};

/// Asks the driver who it is. Throws PortError if that fails.
DriverTraits find_traits(const FoundDevice& device);

}  // namespace cu2cl::runtime
