// The mark of a function that both the host and kernels may call.
#pragma once

#define CU2CL_HD __host__ __device__
