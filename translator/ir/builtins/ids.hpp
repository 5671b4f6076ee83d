// What passes may know of a built-in. None of them reads a row's name or pattern.
#pragma once

namespace cu2cl::builtins {

/// The built-ins that a pass recognises or makes. Rows for several names and types share one.
enum class Id {
    Other,
    InlinePtx,
    /// The address of PTX's carry flag, until a pass makes that a variable.
    CarryFlag,
    Clock,

    Sin,
    Cos,
    SineAndCosine,
    Pow,
    Square,
    Min,
    Max,
    PlainMin,
    PlainMax,
    ShiftLeft,
    ShiftRight,
    BitCast,

    Load,
    Store,
    CopyBytes,
    AssertFailed,
    Trap,
    AssertFailedIn,
    HasFailed,
    Fence,
    LoadFresh,
    AtomicAdd,
    AtomicIncrement,
    CompareAndSwap,
    PointerAt,
    AddressOf,
    ToAny,
    FromAny,
    IsIn,
    Advance,
    AlignLocal,
    Offset,

    // What OpenCL C lacks of C++
    StackFrames,
    Allocate,
    Free,
    BeginChild,
    LastError,
    Int128,

    SyncThreads,
    LockStep,
    RacingLockStep,
    PollBlock,
    PollGrid,
    HasWarps,
    GroupAny,
    CountInBlock,
    AnyInBlock,
    AllInBlock,

    // Warp operations, in one run from the first to the last
    SyncWarp,
    Shuffle,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    ActiveMask,
    Ballot,
    Any,
    All,
    MatchAll,
    Unanimous,
    MatchAny,
    ReduceAdd,
    ReduceMin,
    ReduceMax,
    ReduceAnd,
    ReduceOr,
    ReduceXor,

    // Where one work-item runs a block
    BlockSize,
    ThreadsBelow,
    WarpSize,
    WarpLanes,
    ColumnOf,
    RowOf,
    ZeroAbsent,
    FromLane,
    FromBelow,
    FromAbove,
    FromAcross,
    IsOneVote,
    LanesLike,
    LanesIfAlike,
    LanesAdd,
    LanesMin,
    LanesMax,
    LanesAnd,
    LanesOr,
    LanesXor,

    // Resumable threads
    StartThreads,
    NextThread,
    RunningThread,
    ResumePoint,
    Wait,
    MetLanes,
    MetVotes,
    MetValues,
    HasStalled,
    ReportDeadlock,

    // Blocks that take turns
    BeginTurns,
    NextTurn,
    NextSwap,
    Swap,
    DynamicBytes,
    RunningBlock,
    TakeStall,
    Stall,

    // NVIDIA's instructions for __half and __half2
    HalfAdd,
    HalfSubtract,
    HalfMultiply,
    HalfFma,
    PairHalves,
    UnpairHalves,
};

/// From 0. Only operations with the same number meet.
constexpr unsigned warp_operation_number(Id id) {
    return static_cast<unsigned>(id) - static_cast<unsigned>(Id::SyncWarp);
}

/// What support code does. A snippet declares its own, and a call has those of all that it needs.
struct CodeTraits {
    bool has_loop = false;
    /// It asks OpenCL for the work-item's id.
    bool names_thread = false;
    bool uses_doubles = false;
    bool uses_int64_atomics = false;

    CodeTraits& operator|=(const CodeTraits& other);
};

}  // namespace cu2cl::builtins
