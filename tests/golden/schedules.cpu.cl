// Translated from schedules.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// The runtime builds one kernel at a time, for the launches that it sees, and defines what it knows of them:
// CU2CL_BLOCK_X, _Y and _Z; CU2CL_NO_OFFSETS if every pointer is the start of its buffer; and CU2CL_DISTINCT if no
// buffer that is written is passed twice. Once this file is edited, it defines none of these.
#ifdef CU2CL_KERNEL
#define CU2CL_BUILDS(number) (number == CU2CL_KERNEL)
#else
#define CU2CL_BUILDS(number) 1
#endif
#ifdef CU2CL_DISTINCT
#define CU2CL_RESTRICT restrict
#else
#define CU2CL_RESTRICT
#endif

#define CU2CL_ONE_ITEM_A_BLOCK __attribute__((reqd_work_group_size(1, 1, 1)))

// CUDA lets pointers to different types overlap. OpenCL C does so only for types with this attribute.
#define CU2CL_MAY_ALIAS __attribute__((may_alias))

// A pointer into the middle of an allocation arrives as the allocation and an offset in bytes.
#define CU2CL_ADVANCE(buffer, offset) ((__global void*)((__global char*)(buffer) + (offset)))

#ifdef CU2CL_NO_OFFSETS
#define CU2CL_OFFSET(offset) 0
#else
#define CU2CL_OFFSET(offset) (offset)
#endif

#ifdef CU2CL_BLOCK_X
#define CU2CL_BLOCK_SIZE(axis, argument) (axis == 0 ? CU2CL_BLOCK_X : axis == 1 ? CU2CL_BLOCK_Y : CU2CL_BLOCK_Z)
#else
#define CU2CL_BLOCK_SIZE(axis, argument) (argument)
#endif

// Of the warp that begins with thread `first`. The first test lets the compiler see that it is 32.
uint cu2cl_warp_size(uint first, uint threads) { return threads % 32 == 0 || threads - first > 32 ? 32 : threads - first; }

uint cu2cl_warp_lanes(uint first, uint threads) { return ~0u >> (32 - cu2cl_warp_size(first, threads)); }

// Resumable threads. Each runs until it must wait, notes for what, and is resumed when that has happened.
enum {
    CU2CL_READY,
    CU2CL_ENDED,
    CU2CL_AT_BARRIER,
    CU2CL_IN_STEP,
    CU2CL_POLLS_BLOCK,
    CU2CL_POLLS_GRID,
    // And one more for each kind of _sync operation.
    CU2CL_MEETS
};

typedef struct {
    ulong value;
    uint mask;
    // Where it goes on. The numbers follow the source, so the lowest is furthest behind.
    ushort point;
    ushort state;
} cu2cl_waiter;

// Of an array with an element for each thread.
#ifdef CU2CL_BLOCK_X
#define CU2CL_SLOTS(most) (CU2CL_BLOCK_X * CU2CL_BLOCK_Y * CU2CL_BLOCK_Z + 16)
#else
#define CU2CL_SLOTS(most) (most)
#endif

typedef struct {
    // The values of the lanes that have last met, with room before and after.
    ulong offered[96];
    cu2cl_waiter* waiters;
    uint threads, first, thread;
    // Lanes of the warp that begins at `first`.
    uint runnable, met, votes;
    // The rounds that this warp may still poll before the next gets its turn.
    uint patience;
    uint grid_polls;
    uint is_new_turn, has_stalled, is_deadlocked;
} cu2cl_scheduler;

void cu2cl_start_threads(cu2cl_scheduler* s, cu2cl_waiter* waiters, uint threads) {
    for (uint thread = 0; thread < threads; thread++) {
        waiters[thread].value = 0;
        waiters[thread].point = 0;
        waiters[thread].state = CU2CL_READY;
    }
    s->waiters = waiters;
    s->threads = threads;
    s->first = s->runnable = s->grid_polls = s->has_stalled = s->is_deadlocked = 0;
    s->is_new_turn = 1;
}

uint cu2cl_lowest_lane(uint lanes) { return 31 - clz(lanes & -lanes); }

// Some of the `waiting` lanes that wait for nobody else, or 0. With `ignores_masks`, lanes at one operation meet even if
// they name different lanes, as they do on the GPU when nothing has parted them.
uint cu2cl_complete_meeting(const cu2cl_waiter* warp, uint waiting, uint living, bool ignores_masks) {
    while (waiting != 0) {
        uint lane = cu2cl_lowest_lane(waiting), named = (warp[lane].mask & living) | 1u << lane, there = 0;
        for (uint others = named & waiting; others != 0; others &= others - 1) {
            const cu2cl_waiter* other = warp + cu2cl_lowest_lane(others);
            bool agrees = ignores_masks ? other->point == warp[lane].point : other->mask == warp[lane].mask;
            if (agrees && other->state == warp[lane].state) there |= others & -others;
        }
        if (there == named) return named;
        waiting &= ~there;
    }
    return 0;
}

// Of the current warp; 0 ends its turn.
uint cu2cl_lanes_to_resume(cu2cl_scheduler* s) {
    const cu2cl_waiter* warp = s->waiters + s->first;
    uint ready = 0, living = 0, meeting = 0, polling = 0, behind = 0, point = ~0u;
    if (s->is_new_turn) s->patience = 8;
    for (uint lane = 0; lane < cu2cl_warp_size(s->first, s->threads); lane++) {
        uint state = warp[lane].state, bit = 1u << lane;
        bool polls = state == CU2CL_POLLS_BLOCK || state == CU2CL_POLLS_GRID;
        if (state == CU2CL_READY) ready |= bit;
        if (state != CU2CL_ENDED) living |= bit;
        if (state >= CU2CL_MEETS) meeting |= bit;
        if (polls) polling |= bit;
        if ((state != CU2CL_IN_STEP && !(polls && s->patience != 0)) || warp[lane].point > point) continue;
        behind = warp[lane].point < point ? bit : behind | bit;
        point = warp[lane].point;
    }
    // Every poll gets at least one round in each turn.
    if (s->is_new_turn) ready |= polling;
    s->is_new_turn = 0;
    if (ready != 0) return ready;
    uint met = cu2cl_complete_meeting(warp, meeting, living, false);
    if (met != 0) return met;
    if ((behind & polling) != 0) s->patience--;
    return behind != 0 ? behind : cu2cl_complete_meeting(warp, meeting, living, true);
}

void cu2cl_resume_lanes(cu2cl_scheduler* s, uint lanes) {
    const cu2cl_waiter* warp = s->waiters + s->first;
    uint votes = 0, polls_grid = 0;
    bool exchanges = warp[cu2cl_lowest_lane(lanes)].state >= CU2CL_MEETS;
    for (uint lane = 0; exchanges && lane < 32; lane++) s->offered[32 + lane] = 0;
    for (uint left = lanes; left != 0; left &= left - 1) {
        uint lane = cu2cl_lowest_lane(left);
        s->offered[32 + lane] = warp[lane].value;
        votes |= (uint)(warp[lane].value != 0) << lane;
        polls_grid |= warp[lane].state == CU2CL_POLLS_GRID;
    }
    s->runnable = s->met = lanes;
    s->votes = votes;
    s->grid_polls += polls_grid;
}

// Once every warp has had its turn. Returns whether they get another.
bool cu2cl_begin_round(cu2cl_scheduler* s) {
    uint living = 0, at_barrier = 0, polling = 0, votes = 0;
    for (uint thread = 0; thread < s->threads; thread++) {
        uint state = s->waiters[thread].state;
        living += state != CU2CL_ENDED;
        at_barrier += state == CU2CL_AT_BARRIER;
        votes += state == CU2CL_AT_BARRIER && s->waiters[thread].value != 0;
        polling += state == CU2CL_POLLS_BLOCK || state == CU2CL_POLLS_GRID;
    }
    for (uint thread = 0; thread < s->threads && at_barrier == living; thread++) {
        if (s->waiters[thread].state == CU2CL_ENDED) continue;
        s->waiters[thread].state = CU2CL_READY;
        s->waiters[thread].value = votes;
    }
    s->first = 0;
    s->is_deadlocked = polling == 0 && at_barrier != living;
    // Most polls end by themselves, and another block costs a copy of this one.
    s->has_stalled = living != 0 && !s->is_deadlocked && s->grid_polls > 8 + s->threads / 2;
    if (s->has_stalled) s->grid_polls = 0;
    return living != 0 && !s->is_deadlocked && !s->has_stalled;
}

// Chooses the thread that runs next. False if all have ended, are deadlocked, or may be waiting for another block.
bool cu2cl_next_thread(cu2cl_scheduler* s) {
    while (s->runnable == 0) {
        uint lanes = cu2cl_lanes_to_resume(s);
        if (lanes != 0) {
            cu2cl_resume_lanes(s, lanes);
            break;
        }
        s->first += 32;
        s->is_new_turn = 1;
        if (s->first >= s->threads && !cu2cl_begin_round(s)) return false;
    }
    s->thread = s->first + cu2cl_lowest_lane(s->runnable);
    s->runnable &= s->runnable - 1;
    // Unless it says otherwise.
    s->waiters[s->thread].state = CU2CL_ENDED;
    return true;
}

// Functions rather than members, which the program's macros could rename.
uint cu2cl_running_thread(const cu2cl_scheduler* s) { return s->thread; }

uint cu2cl_resume_point(const cu2cl_scheduler* s) { return s->waiters[s->thread].point; }

void cu2cl_wait(cu2cl_scheduler* s, uint point, uint state, uint mask, ulong value) {
    cu2cl_waiter* own = s->waiters + s->thread;
    own->value = value;
    own->mask = mask;
    own->point = point;
    own->state = state;
}

ulong cu2cl_from_across_ulong(const ulong* values, uint lane, uint bits, uint width) {
    uint other = lane ^ (bits & 31);
    return values[other <= (lane | ((width - 1) & 31)) ? other : lane];
}

const ulong* cu2cl_met_values(const cu2cl_scheduler* s) { return s->offered + 32; }

uint cu2cl_text_words_constant(__constant const char* text) {
    uint bytes = 0;
    while (text && text[bytes]) bytes++;
    return 2 + bytes / 4;
}

// printf and assert write records that the host formats. Returns where the items go, or 0 if the log is full.
__global uint* cu2cl_log_reserve(__global uint* log_words, uint stream, uint item_words) {
    uint capacity = log_words[1], words = item_words + 2;
    if (atomic_or(log_words, 0u) > capacity) return 0;
    uint start = atomic_add(log_words, words);
    if (start >= capacity) return 0;
    __global uint* record = log_words + 4 + start;
    record[0] = words <= capacity - start ? words : 0;
    if (record[0] == 0) return 0;
    record[1] = stream;
    return record + 2;
}

__global uint* cu2cl_log_text_constant(__global uint* item, __constant const char* text) {
    __global char* bytes = (__global char*)(item + 1);
    uint i = 0;
    for (; text && text[i]; i++) bytes[i] = text[i];
    bytes[i] = 0;
    item[0] = 5;
    return item + 2 + i / 4;
}

__global uint* cu2cl_log_32(__global uint* item, uint tag, uint bits) {
    item[0] = tag;
    item[1] = bits;
    return item + 2;
}

// Fails the launch if the threads are deadlocked. `places` has a line for each point from 1.
bool cu2cl_report_deadlock(const cu2cl_scheduler* s, __global uint* log_words, __constant const char* places) {
    if (!s->is_deadlocked) return false;
    // One block's account is enough, and a failed assert is the better one.
    if (atomic_cmpxchg(log_words + 2, 0u, 2u) != 0) return true;
    __constant const char* format = "%.*s: deadlock: %u threads of a block wait here, from thread %u on.\n";
    for (uint point = 1, length = 0; *places; point++, places += length + 1) {
        uint waiting = 0, first = 0;
        for (length = 0; places[length] != '\n';) length++;
        for (uint thread = s->threads; thread-- > 0;) {
            if (s->waiters[thread].state == CU2CL_ENDED || s->waiters[thread].point != point) continue;
            waiting++;
            first = thread;
        }
        if (waiting == 0) continue;
        uint words = cu2cl_text_words_constant(format) + cu2cl_text_words_constant(places) + 6;
        __global uint* item = cu2cl_log_reserve(log_words, 2, words);
        if (!item) break;
        item = cu2cl_log_text_constant(cu2cl_log_32(cu2cl_log_text_constant(item, format), 1, length), places);
        cu2cl_log_32(cu2cl_log_32(item, 1, waiting), 1, first);
    }
    return true;
}

#if defined(CU2CL_BLOCK_X) && CU2CL_BLOCK_X % 16 == 0
#define CU2CL_VECTORISE _Pragma("clang loop vectorize_width(16)")
#else
#define CU2CL_VECTORISE
#endif

// Blocks that may wait for each other. A work-item takes one after another, and sets one that stalls aside in a slot of
// `residents`. That begins with the counters of blocks and of slots, the number of slots, the words of one, and the bytes
// of dynamic shared memory. A slot begins with the next in its list, its block, and where that goes on.
enum { CU2CL_NO_SLOT = 0, CU2CL_HEADER_WORDS = 8, CU2CL_SLOT_WORDS = 4 };

typedef struct {
    __global volatile uint* residents;
    __global uint* cursor;
    uint blocks, block, point;
    // Slots count from 1. One is always spare, so that two blocks can change places.
    uint oldest, newest, spare;
    uint to_save, to_load, saves;
} cu2cl_turns;

__global uint* cu2cl_slot(const cu2cl_turns* t, uint slot) {
    return (__global uint*)t->residents + CU2CL_HEADER_WORDS + (size_t)(slot - 1) * t->residents[3];
}

void cu2cl_free_slot(cu2cl_turns* t, uint slot) {
    cu2cl_slot(t, slot)[0] = t->spare;
    t->spare = slot;
}

bool cu2cl_claim_slot(cu2cl_turns* t) {
    if (t->residents[1] >= t->residents[2]) return false;
    uint slot = atomic_inc(t->residents + 1) + 1;
    if (slot <= t->residents[2]) cu2cl_free_slot(t, slot);
    return slot <= t->residents[2];
}

void cu2cl_begin_turns(cu2cl_turns* t, __global uint* residents, uint blocks) {
    t->residents = residents;
    t->point = 0;
    t->oldest = t->newest = t->spare = t->to_save = t->to_load = CU2CL_NO_SLOT;
    // Without a slot, it leaves the blocks to the work-items that have them all.
    t->blocks = cu2cl_claim_slot(t) ? blocks : 0;
}

// A block that has stalled makes way for a new one if there is room, and any other for the one that has waited longest.
bool cu2cl_next_turn(cu2cl_turns* t) {
    bool has_stalled = t->point != 0, others_wait = t->oldest != CU2CL_NO_SLOT;
    bool wants_new = t->residents[0] < t->blocks &&
                     (has_stalled ? cu2cl_slot(t, t->spare)[0] != CU2CL_NO_SLOT || cu2cl_claim_slot(t) : !others_wait);
    uint block = wants_new ? atomic_inc(t->residents) : t->blocks;
    if (block >= t->blocks && !others_wait) return has_stalled;
    if (has_stalled) {
        __global uint* slot = cu2cl_slot(t, t->to_save = t->spare);
        t->spare = slot[0];
        slot[0] = CU2CL_NO_SLOT;
        slot[1] = t->block;
        slot[2] = t->point;
        if (others_wait) cu2cl_slot(t, t->newest)[0] = t->to_save;
        t->newest = t->to_save;
        if (!others_wait) t->oldest = t->to_save;
    }
    t->block = block;
    t->point = 0;
    if (block < t->blocks) return true;
    __global uint* slot = cu2cl_slot(t, t->to_load = t->oldest);
    t->oldest = slot[0];
    t->block = slot[1];
    t->point = slot[2];
    cu2cl_free_slot(t, t->to_load);
    return true;
}

uint cu2cl_running_block(const cu2cl_turns* t) { return t->block; }

// True once if a block is to be saved, and once more if one is to be loaded.
bool cu2cl_next_swap(cu2cl_turns* t) {
    t->saves = t->to_save != CU2CL_NO_SLOT;
    uint slot = t->saves ? t->to_save : t->to_load;
    if (slot == CU2CL_NO_SLOT) return false;
    if (!t->saves) t->to_load = CU2CL_NO_SLOT;
    t->to_save = CU2CL_NO_SLOT;
    t->cursor = cu2cl_slot(t, slot) + CU2CL_SLOT_WORDS;
    return true;
}

void cu2cl_swap_private(cu2cl_turns* t, __private void* object, uint bytes) {
    typedef uint __attribute__((may_alias)) word;
    __private uchar* own = (__private uchar*)object;
    uint words = (size_t)object % 4 == 0 ? bytes / 4 : 0;
    if (t->saves) {
        for (uint i = 0; i < words; i++) ((__global word*)t->cursor)[i] = ((__private word*)own)[i];
        for (uint i = 4 * words; i < bytes; i++) ((__global uchar*)t->cursor)[i] = own[i];
    } else {
        for (uint i = 0; i < words; i++) ((__private word*)own)[i] = ((__global word*)t->cursor)[i];
        for (uint i = 4 * words; i < bytes; i++) own[i] = ((__global uchar*)t->cursor)[i];
    }
    t->cursor += (bytes + 3) / 4;
}

// Where the block goes on. It has ended unless it stalls again.
uint cu2cl_take_stall(cu2cl_turns* t) {
    uint point = t->point;
    t->point = 0;
    return point;
}

bool cu2cl_has_stalled(const cu2cl_scheduler* s) { return s->has_stalled; }

void cu2cl_stall(cu2cl_turns* t, uint point) { t->point = point; }

#define warpSize 32

typedef uint CU2CL_MAY_ALIAS aliased_uint;

#if CU2CL_BUILDS(1)
// Lanes meet where they stand together: loops over warps, with masks.
CU2CL_ONE_ITEM_A_BLOCK
__kernel void countPositive(__global aliased_uint* CU2CL_RESTRICT counts, __global const float* CU2CL_RESTRICT values,
                            int n, long counts_offset, long values_offset, uint block_x) {
    counts = CU2CL_ADVANCE(counts, CU2CL_OFFSET(counts_offset));
    values = CU2CL_ADVANCE(values, CU2CL_OFFSET(values_offset));

    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    for (uint warp_start = 0; warp_start < local_size_x; warp_start += 32) {
        uint lanes = cu2cl_warp_lanes(warp_start, local_size_x);
        int i[32];
        for (uint lane = 0; lane < cu2cl_warp_size(warp_start, local_size_x); lane++) {
            uint local_id_x = warp_start + lane;
            i[lane] = local_id_x;
        }
        uint left = 0;
        while (lanes) {
            for (uint lane = 0; lane < cu2cl_warp_size(warp_start, local_size_x); lane++) {
                if (!((lanes >> lane) & 1)) continue;
                if (!(i[lane] < n)) {
                    left |= 1u << lane;
                    continue;
                }
            }
            lanes &= ~left;
            uint votes = 0;
            uint exchanged[32];
            for (uint lane = 0; lane < cu2cl_warp_size(warp_start, local_size_x); lane++) {
                if (!((lanes >> lane) & 1)) continue;
                exchanged[lane] = lanes;
                if (values[i[lane]] > 0) votes |= 1u << lane;
            }
            for (uint lane = 0; lane < cu2cl_warp_size(warp_start, local_size_x); lane++) {
                if (!((lanes >> lane) & 1)) continue;
                uint positive = votes & exchanged[lane];
                if (i[lane] % 32 == 0) counts[i[lane] / 32] = (int)popcount(positive);
            }
            for (uint lane = 0; lane < cu2cl_warp_size(warp_start, local_size_x); lane++) {
                if (!((lanes >> lane) & 1)) continue;
                i[lane] += local_size_x;
            }
        }
        lanes |= left;
    }
}
#endif

#if CU2CL_BUILDS(2)
// Lanes meet from two branches, so they are resumable, but only up to the barrier.
CU2CL_ONE_ITEM_A_BLOCK
__kernel void swapHalves(__global int* CU2CL_RESTRICT out, __global uint* cu2cl_log, __local int* restrict swapped,
                         long out_offset, uint block_x) {
    out = CU2CL_ADVANCE(out, CU2CL_OFFSET(out_offset));

    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    cu2cl_waiter waiters[CU2CL_SLOTS(1040)];
    cu2cl_scheduler scheduler;
    cu2cl_start_threads(&scheduler, waiters, local_size_x);
    int result[CU2CL_SLOTS(1040)];
    int result_2[CU2CL_SLOTS(1040)];
    while (cu2cl_next_thread(&scheduler)) {
        uint local_id_x = cu2cl_running_thread(&scheduler);
        uint lane = local_id_x % 32;
        int lane_2 = local_id_x;
        switch (cu2cl_resume_point(&scheduler)) {
        case 1:
            goto resume_1;
        case 2:
            goto resume_2;
        case 3:
            goto resume_3;
        }
        {
            if (lane_2 < 16) {
                // partner
                {
                    int value = lane_2 + 100;
                    cu2cl_wait(&scheduler, 1, CU2CL_MEETS + 4, 0xffffffff, as_uint(value));
                    continue;
                resume_1:;
                    int exchanged = as_int((uint)cu2cl_from_across_ulong(cu2cl_met_values(&scheduler), lane, 16,
                            warpSize));
                    result[local_id_x] = exchanged;
                }
                swapped[lane_2] = result[local_id_x];
            } else {
                // partner
                {
                    int value = lane_2 + 200;
                    cu2cl_wait(&scheduler, 2, CU2CL_MEETS + 4, 0xffffffff, as_uint(value));
                    continue;
                resume_2:;
                    int exchanged = as_int((uint)cu2cl_from_across_ulong(cu2cl_met_values(&scheduler), lane, 16,
                            warpSize));
                    result_2[local_id_x] = exchanged;
                }
                swapped[lane_2] = -result_2[local_id_x];
            }
            cu2cl_wait(&scheduler, 3, CU2CL_AT_BARRIER, 0, 0);
            continue;
        resume_3:;
        }
    }
    if (cu2cl_report_deadlock(&scheduler, cu2cl_log, "schedules.cu:11\nschedules.cu:11\nschedules.cu:22\n"))
        return;
    CU2CL_VECTORISE
    for (uint local_id_x = 0; local_id_x < local_size_x; local_id_x++) {
        int lane = local_id_x;
        out[lane] = swapped[31 - lane];
    }
}
#endif

#if CU2CL_BUILDS(3)
// Each block waits for the one after it, so blocks take turns.
CU2CL_ONE_ITEM_A_BLOCK
__kernel void relay(__global volatile int* baton, long baton_offset, uint block_x, uint num_groups_x, uint num_groups_y,
                    uint num_groups_z, __global uint* residents) {
    baton = CU2CL_ADVANCE(baton, CU2CL_OFFSET(baton_offset));

    uint local_size_x = CU2CL_BLOCK_SIZE(0, block_x);
    cu2cl_waiter waiters[CU2CL_SLOTS(1040)];
    cu2cl_scheduler scheduler;
    cu2cl_turns turns;
    cu2cl_begin_turns(&turns, residents, num_groups_x * num_groups_y * num_groups_z);
    while (cu2cl_next_turn(&turns)) {
        uint group_id_x = cu2cl_running_block(&turns) % num_groups_x;
        uint group_id_y = cu2cl_running_block(&turns) / num_groups_x % num_groups_y;
        uint group_id_z = cu2cl_running_block(&turns) / num_groups_x / num_groups_y;
        while (cu2cl_next_swap(&turns)) {
            cu2cl_swap_private(&turns, (void*)waiters, sizeof(cu2cl_waiter) * local_size_x);
            cu2cl_swap_private(&turns, (void*)&scheduler, sizeof(cu2cl_scheduler));
        }
        switch (cu2cl_take_stall(&turns)) {
        case 1:
            goto stalled_1;
        }
        cu2cl_start_threads(&scheduler, waiters, local_size_x);
        for (;;) {
            while (cu2cl_next_thread(&scheduler)) {
                uint local_id_x = cu2cl_running_thread(&scheduler);
                switch (cu2cl_resume_point(&scheduler)) {
                case 1:
                    goto resume_1;
                }
                if (local_id_x != 0) continue;
                {
                    while (group_id_x + 1 < num_groups_x && baton[group_id_x + 1] == 0) {
                        cu2cl_wait(&scheduler, 1, CU2CL_POLLS_GRID, 0, 0);
                        goto next_thread;
                    resume_1:;
                    }
                    baton[group_id_x] = baton[group_id_x + 1] + 1;
                }
            next_thread:;
            }
            if (!cu2cl_has_stalled(&scheduler)) break;
            cu2cl_stall(&turns, 1);
            goto next_block;
        stalled_1:;
        }
    next_block:;
    }
}
#endif
