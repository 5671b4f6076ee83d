// The running work-item. The scheduler (C++) writes it, and the work-item functions (OpenCL C) read it.
#pragma once

struct WorkItem {
    unsigned global_id[3];
    unsigned local_id[3];
    unsigned group_id[3];
    unsigned global_size[3];
    unsigned local_size[3];
    unsigned groups[3];
    unsigned offset[3];
    unsigned dimensions;
};
