// Element-wise, so it gets ivdep.
// A single work-item that loops over the grid.
__attribute__((max_global_work_dim(0)))
__kernel void scale(__global int* restrict out, __global const int* restrict in, int n, long out_offset, long in_offset,
                    uint global_size_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    #pragma ivdep
    for (uint global_id_x = 0; global_id_x < global_size_x; global_id_x++) {
        int i = global_id_x;
        if (i >= n) continue;
        out[i] = 3 * in[i];
    }
}

int global_index(uint global_id_x) {
    return global_id_x;
}

// These write where the next thread could, so they get none.
// A single work-item that loops over the grid.
__attribute__((max_global_work_dim(0)))
__kernel void shift(__global int* restrict out, __global const int* restrict in, long out_offset, long in_offset,
                    uint global_size_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    for (uint global_id_x = 0; global_id_x < global_size_x; global_id_x++) {
        out[global_index(global_id_x) + 64] = in[global_index(global_id_x)];
    }
}

// A single work-item that loops over the grid.
__attribute__((max_global_work_dim(0)))
__kernel void shift_aliased(__global int* out, __global const int* in, long out_offset, long in_offset,
                            uint global_size_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    for (uint global_id_x = 0; global_id_x < global_size_x; global_id_x++) {
        out[global_index(global_id_x) + 64] = in[global_index(global_id_x)];
    }
}

// A single work-item that loops over the grid.
__attribute__((max_global_work_dim(0)))
__kernel void count_threads(__global int* restrict out, long out_offset, uint global_size_x) {
    out = CU2CL_ADVANCE(out, out_offset);

    for (uint global_id_x = 0; global_id_x < global_size_x; global_id_x++) {
        atomic_add(out, 1);
    }
}

// A single work-item that loops over the grid.
__attribute__((max_global_work_dim(0)))
__kernel void search(__global int* restrict out, __global const int* restrict in, int start_argument, long out_offset,
                     long in_offset, uint global_size_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    for (uint global_id_x = 0; global_id_x < global_size_x; global_id_x++) {
        int start = start_argument;
        start += global_index(global_id_x);
        for (int j = 0; j < N; j++) {
            if (in[j] < start) continue;
            out[global_index(global_id_x)] = j;
            goto next_thread;
        }
        out[global_index(global_id_x)] = -1;
    next_thread:;
    }
}

// A single work-item: each barrier ends one loop over the block's threads.
__attribute__((max_global_work_dim(0)))
__kernel void scan(__global int* restrict out, __global const int* restrict in, int blocks, long out_offset,
                   long in_offset, uint num_groups_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    __local int sums[32];
    const uint local_size_x = 32;
    for (uint group_id_x = 0; group_id_x < num_groups_x; group_id_x++) {
        if (group_id_x >= blocks) continue;
        int first = group_id_x * local_size_x;
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            int t = local_id_x;
            int i = first + t;
            sums[t] = in[i];
        }
        for (int step = 1; step < local_size_x; step *= 2) {
            int left[scan_THREADS];
            for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
                int t = local_id_x;
                left[local_id_x] = t >= step ? sums[t - step] : 0;
            }
            for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
                int t = local_id_x;
                sums[t] += left[local_id_x];
            }
        }
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            int t = local_id_x;
            int i = first + t;
            out[i] = sums[t];
        }
    }
}

// A single work-item: each barrier ends one loop over the block's threads.
__attribute__((max_global_work_dim(0)))
__kernel void rotate_tiles(__global int* restrict out, __global const int* restrict in, long out_offset, long in_offset,
                           uint num_groups_x, uint num_groups_y) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    __local int tile[4][8];
    const uint local_size_x = 8;
    const uint local_size_y = 4;
    for (uint group_id_y = 0; group_id_y < num_groups_y; group_id_y++) {
        for (uint group_id_x = 0; group_id_x < num_groups_x; group_id_x++) {
            int rounds = 3;
            int value[rotate_tiles_THREADS];
            int kept[rotate_tiles_THREADS];
            #pragma loop_coalesce 2
            for (uint local_id_y = 0; local_id_y < local_size_y; local_id_y++) {
                for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
                    uint thread = local_id_y * local_size_x + local_id_x;
                    int x = local_id_x;
                    int y = local_id_y;
                    int i = group_id_y * 32 + y * 8 + x;
                    value[thread] = in[i];
                    kept[thread] = 1000 * y;
                }
            }
            while (true) {
                #pragma loop_coalesce 2
                for (uint local_id_y = 0; local_id_y < local_size_y; local_id_y++) {
                    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
                        uint thread = local_id_y * local_size_x + local_id_x;
                        int x = local_id_x;
                        int y = local_id_y;
                        tile[y][x] = value[thread];
                    }
                }
                rounds--;
                #pragma loop_coalesce 2
                for (uint local_id_y = 0; local_id_y < local_size_y; local_id_y++) {
                    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
                        uint thread = local_id_y * local_size_x + local_id_x;
                        int x = local_id_x;
                        int y = local_id_y;
                        value[thread] = tile[y][(x + 1) % 8];
                    }
                }
                if (rounds == 0) break;
            }
            #pragma loop_coalesce 2
            for (uint local_id_y = 0; local_id_y < local_size_y; local_id_y++) {
                for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
                    uint thread = local_id_y * local_size_x + local_id_x;
                    int x = local_id_x;
                    int y = local_id_y;
                    int i = group_id_y * 32 + y * 8 + x;
                    int* reached = &kept[thread];
                    out[i] = value[thread] + *reached;
                }
            }
        }
    }
}

// A single work-item: each barrier ends one loop over the block's threads.
__attribute__((max_global_work_dim(0)))
__kernel void heavy(__global int* restrict out, __global const int* restrict in, long out_offset, long in_offset,
                    uint local_size_x, uint num_groups_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    __local int first;
    for (uint group_id_x = 0; group_id_x < num_groups_x; group_id_x++) {
        int own[heavy_THREADS][20];
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            #pragma unroll
            for (int j = 0; j < 20; j++) own[local_id_x][j] = in[local_id_x] + j;
            if (local_id_x == 0) first = in[7];
        }
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            out[local_id_x] = own[local_id_x][first];
        }
    }
}

// A single work-item: each barrier ends one loop over the block's threads.
__attribute__((max_global_work_dim(0)))
__kernel void heavy_single(__global int* restrict out, __global const int* restrict in, long out_offset, long in_offset,
                           uint local_size_x, uint num_groups_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    __local int first;
    for (uint group_id_x = 0; group_id_x < num_groups_x; group_id_x++) {
        int own[heavy_single_THREADS][20];
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            #pragma unroll
            for (int j = 0; j < 20; j++) own[local_id_x][j] = in[local_id_x] + j;
            if (local_id_x == 0) first = in[7];
        }
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            out[local_id_x] = own[local_id_x][first];
        }
    }
}

// A single work-item: each barrier ends one loop over the block's threads.
__attribute__((max_global_work_dim(0)))
__kernel void waits_in_call(__global int* restrict out, __global const int* restrict in, long out_offset,
                            long in_offset, uint num_groups_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    in = CU2CL_ADVANCE(in, in_offset);

    __local int slots[N];
    const uint local_size_x = 128;
    for (uint group_id_x = 0; group_id_x < num_groups_x; group_id_x++) {
        int result[waits_in_call_THREADS];
        // exchange
        {
            for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
                int value = in[local_id_x];
                slots[local_id_x] = value;
            }
            for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
                result[local_id_x] = slots[local_id_x ^ 1];
            }
        }
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            out[local_id_x] = result[local_id_x];
        }
    }
}

// An NDRange, as asked.
__attribute__((max_work_group_size(8, 4, 1)))
__kernel void asked_for_range(__global int* out, long out_offset) {
    out = CU2CL_ADVANCE(out, out_offset);

    out[(uint)get_local_id(1) * (uint)get_local_size(0) + (uint)get_local_id(0)] = get_local_id(1);
}

// Its arguments pass 256 bytes.
// A single work-item that loops over the blocks and their threads.
__attribute__((max_global_work_dim(0)))
__kernel void large_struct(__global int* restrict out, __global const Table* table_value, long out_offset,
                           __global void* restrict table_more, long table_more_offset, uint num_groups_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    Table table = *table_value;
    table.more = CU2CL_ADVANCE(table_more, table_more_offset);

    const uint local_size_x = 100;
    for (uint group_id_x = 0; group_id_x < num_groups_x; group_id_x++) {
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            out[local_id_x] = table.values[local_id_x] + table.more[1];
        }
    }
}

// It needs the runtime's own kernel, which must be exported too.
// A single work-item that loops over the blocks and their threads.
__attribute__((max_global_work_dim(0)))
__kernel void follows_pointer(__global int* out, __global const cu2cl_address* rows,
                              __global const ulong* cu2cl_allocations, long out_offset, long rows_offset,
                              uint num_groups_x) {
    out = CU2CL_ADVANCE(out, out_offset);
    rows = CU2CL_ADVANCE(rows, rows_offset);

    const uint local_size_x = 128;
    for (uint group_id_x = 0; group_id_x < num_groups_x; group_id_x++) {
        for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
            out[local_id_x] = ((__global const int*)cu2cl_pointer_at(cu2cl_allocations, rows[0]))[local_id_x];
        }
    }
}
