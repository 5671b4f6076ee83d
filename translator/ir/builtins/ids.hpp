// What passes may know of a built-in. None of them reads a row's name or pattern.
#pragma once

namespace cu2cl::builtins {

/// The built-ins that a pass recognises or makes. Rows for several names and types share one.
enum class Id {
    Other,
    InlinePtx,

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
    PointerAt,
    AddressOf,
    ToAny,
    FromAny,
    IsIn,
    Advance,
    AlignLocal,
    Offset,

    SyncThreads,
    SyncWarp,
    LockStep,
    HasWarps,
    GroupAny,
    CountInBlock,
    AnyInBlock,
    AllInBlock,
    Shuffle,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    ActiveMask,
    Ballot,
    Any,
    All,
    MatchAll,

    // Where one work-item runs a block
    FromLane,
    FromBelow,
    FromAbove,
    FromAcross,
    GatherBallots,
    GatherCount,
    ThreadsBelow,
    WholeWarps,
    BlockSize,

    // NVIDIA's instructions for __half and __half2
    HalfAdd,
    HalfSubtract,
    HalfMultiply,
    HalfFma,
    PairHalves,
    UnpairHalves,
};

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
