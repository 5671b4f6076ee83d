#include "../cu2cl_detail/thrust.h"
