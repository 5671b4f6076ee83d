//@ cu2cl_waiter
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

//@ cu2cl_scheduler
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

//@ cu2cl_start_threads +loop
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

//@ cu2cl_lowest_lane
uint cu2cl_lowest_lane(uint lanes) { return 31 - clz(lanes & -lanes); }

//@ cu2cl_complete_meeting +loop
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

//@ cu2cl_lanes_to_resume +loop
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

//@ cu2cl_resume_lanes +loop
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

//@ cu2cl_begin_round +loop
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

//@ cu2cl_next_thread +loop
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

//@ cu2cl_wait
void cu2cl_wait(cu2cl_scheduler* s, uint point, uint state, uint mask, ulong value) {
    cu2cl_waiter* own = s->waiters + s->thread;
    own->value = value;
    own->mask = mask;
    own->point = point;
    own->state = state;
}

//@ cu2cl_running_thread
// Functions rather than members, which the program's macros could rename.
uint cu2cl_running_thread(const cu2cl_scheduler* s) { return s->thread; }

//@ cu2cl_resume_point
uint cu2cl_resume_point(const cu2cl_scheduler* s) { return s->waiters[s->thread].point; }

//@ cu2cl_met_lanes
uint cu2cl_met_lanes(const cu2cl_scheduler* s) { return s->met; }

//@ cu2cl_met_votes
uint cu2cl_met_votes(const cu2cl_scheduler* s) { return s->votes; }

//@ cu2cl_met_values
const ulong* cu2cl_met_values(const cu2cl_scheduler* s) { return s->offered + 32; }

//@ cu2cl_has_stalled
bool cu2cl_has_stalled(const cu2cl_scheduler* s) { return s->has_stalled; }

//@ cu2cl_report_deadlock +loop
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
