// The OpenCL extension cl_cu2cl_packet_counts, which the `dsp` device has.
//
// clGetEventProfilingInfo takes these names for the event of a completed kernel, on any queue, and gives a cl_ulong.
#pragma once

/// Hexagon packets executed. A packet holds up to four instructions, which issue together.
#define CL_PROFILING_COMMAND_PACKETS_CU2CL 0x7D50
#define CL_PROFILING_COMMAND_INSTRUCTIONS_CU2CL 0x7D51

/// For clGetCommandQueueInfo, as a cl_ulong: the packets of the kernel that the queue completed last. It needs no
/// event.
#define CL_QUEUE_LAST_PACKETS_CU2CL 0x7D52
