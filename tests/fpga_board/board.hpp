// What the parts of the imitated board share.
#pragma once

#include <memory>
#include <mutex>
#include <type_traits>

#include "../harness/driver_queries.hpp"

namespace cu2cl::test {

/// The emulator's own functions.
extern cl_icd_dispatch real;
/// Guards all state. Never held during a wait.
extern std::recursive_mutex& board_mutex;

using Event = std::shared_ptr<std::remove_pointer_t<cl_event>>;
Event adopt(cl_event event);
bool is_pending(const Event& event);

/// Each replaces its functions in `table`.
void imitate_queues(cl_icd_dispatch& table);
void imitate_buffers(cl_icd_dispatch& table);
void imitate_images(cl_icd_dispatch& table);

/// The buffer in which a command finds the bytes of `buffer`.
cl_mem current_place(cl_mem buffer);
/// Notes the argument, if it is a buffer.
void note_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value);
void move_arguments_to_board(cl_command_queue queue, cl_kernel kernel);
void note_launch(cl_kernel kernel, const Event& launch);

/// Reprograms the board, unless it has the kernel.
void load_image_of(cl_kernel kernel);

}  // namespace cu2cl::test
