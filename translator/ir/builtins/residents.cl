//@ cu2cl_turns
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

//@ cu2cl_slot
__global uint* cu2cl_slot(const cu2cl_turns* t, uint slot) {
    return (__global uint*)t->residents + CU2CL_HEADER_WORDS + (size_t)(slot - 1) * t->residents[3];
}

//@ cu2cl_free_slot
void cu2cl_free_slot(cu2cl_turns* t, uint slot) {
    cu2cl_slot(t, slot)[0] = t->spare;
    t->spare = slot;
}

//@ cu2cl_claim_slot
bool cu2cl_claim_slot(cu2cl_turns* t) {
    if (t->residents[1] >= t->residents[2]) return false;
    uint slot = atomic_inc(t->residents + 1) + 1;
    if (slot <= t->residents[2]) cu2cl_free_slot(t, slot);
    return slot <= t->residents[2];
}

//@ cu2cl_begin_turns
void cu2cl_begin_turns(cu2cl_turns* t, __global uint* residents, uint blocks) {
    t->residents = residents;
    t->point = 0;
    t->oldest = t->newest = t->spare = t->to_save = t->to_load = CU2CL_NO_SLOT;
    // Without a slot, it leaves the blocks to the work-items that have them all.
    t->blocks = cu2cl_claim_slot(t) ? blocks : 0;
}

//@ cu2cl_next_turn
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

//@ cu2cl_next_swap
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

//@ cu2cl_swap_$R R=private,local +loop
void cu2cl_swap_$R(cu2cl_turns* t, __$R void* object, uint bytes) {
    typedef uint __attribute__((may_alias)) word;
    __$R uchar* own = (__$R uchar*)object;
    uint words = (size_t)object % 4 == 0 ? bytes / 4 : 0;
    if (t->saves) {
        for (uint i = 0; i < words; i++) ((__global word*)t->cursor)[i] = ((__$R word*)own)[i];
        for (uint i = 4 * words; i < bytes; i++) ((__global uchar*)t->cursor)[i] = own[i];
    } else {
        for (uint i = 0; i < words; i++) ((__$R word*)own)[i] = ((__global word*)t->cursor)[i];
        for (uint i = 4 * words; i < bytes; i++) own[i] = ((__global uchar*)t->cursor)[i];
    }
    t->cursor += (bytes + 3) / 4;
}

//@ cu2cl_dynamic_bytes
uint cu2cl_dynamic_bytes(const cu2cl_turns* t) { return t->residents[4]; }

//@ cu2cl_running_block
uint cu2cl_running_block(const cu2cl_turns* t) { return t->block; }

//@ cu2cl_take_stall
// Where the block goes on. It has ended unless it stalls again.
uint cu2cl_take_stall(cu2cl_turns* t) {
    uint point = t->point;
    t->point = 0;
    return point;
}

//@ cu2cl_stall
void cu2cl_stall(cu2cl_turns* t, uint point) { t->point = point; }
