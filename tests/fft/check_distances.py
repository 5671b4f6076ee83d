#!/usr/bin/env python3
"""Usage: check_distances.py FFT_TEST [GTEST_OPTION...]

A wrong `#pragma ivdep safelen(N)` passes on the emulator and fails in hardware. So this exports the kernels of the
given tests, runs each on the host with every access to its RAMs recorded, and compares the distances that it sees.
"""

import ctypes
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SUPPORT = """
int __attribute__((overloadable)) all(int4 v) { return (v.x & v.y & v.z & v.w) < 0; }
typedef struct { long written, read; } Use;
void note(Use* use, long tick, int writes, __global long* least) {
    const long earlier = writes && use->read > use->written ? use->read : use->written;
    const int is_own_read = writes && use->read == tick + 1;
    const long other = is_own_read ? use->written : earlier;
    if (other != 0 && tick + 1 - other < *least) *least = tick + 1 - other;
    *(writes ? &use->written : &use->read) = tick + 1;
}
#define AT(array, element, writes, number) \\
    (*(note(&array##_uses[&element - (__typeof__(element)*)array], tick, writes, least + number), &element))
"""
PROMISE = re.compile(r"#pragma ivdep safelen\((\d+)\) array\((\w+)\)")


def instrumented(kernel: str, arrays: list[str]) -> str:
    """The kernel as a function of a buffer and of the least distances, for six lines in each lane."""
    head, loop = kernel.split("    for (ulong tick", 1)
    for number, array in enumerate(arrays):
        head += f"Use {array}_uses[sizeof {array} / sizeof(float2)] = {{0}};\n"
        element = rf"\b{array}\[[^;=]*\]"
        loop = re.sub(rf"({element})(?=;)", rf"AT({array}, \1, 0, {number})", loop)
        loop = re.sub(rf"({element})(?= =)", rf"AT({array}, \1, 1, {number})", loop)
    page = int(re.findall(r"unsorted\[(\d+)\]", head)[0]) // 2
    name, parameters, state = re.findall(r"(?s)(\w+)\((.*?)\) \{(.*)", head)[0]
    pointers = re.findall(r"__global [^,]*", parameters)
    return (
        f"{name}_measured(__global long* least, {', '.join(pointers)}) {{\n"
        f"ulong from_start = 0, to_start = 0, rounds = 6 * {page};\n"
        f"uint4 from_steps = 0, to_steps = 0, extents = 1;{state} for (ulong tick{loop}"
    )


def check(source: Path, seen: set[str]) -> bool:
    """Checks the kernels of one file that are not in `seen`."""
    parts = [SUPPORT]
    promises: dict[str, list[tuple[str, str]]] = {}
    for part in re.split(r"(?ms)(^__attribute__\(\(max_global_work_dim.*?^\}$)", source.read_text()):
        if "__kernel void " not in part:
            parts.append(part)
            continue
        kernel = part.split("__kernel void ")[1]
        name = kernel.split("(")[0]
        if name not in seen and PROMISE.search(kernel):
            seen.add(name)
            promises[name] = PROMISE.findall(kernel)
            parts.append("void " + instrumented(kernel, [array for _, array in promises[name]]))
    library = source.with_suffix(".so")
    compiler = ["clang-22", "-x", "cl", "-w", "-O0", "-shared", "-fPIC", "-o", str(library), "-"]
    subprocess.run(compiler, input="\n".join(parts), text=True, check=True)
    is_right = True
    for name, promised in promises.items():
        least = (ctypes.c_long * len(promised))(*[1 << 40] * len(promised))
        data = ctypes.create_string_buffer(64)
        ctypes.CDLL(str(library))[name + "_measured"](least, data, data)
        for (distance, array), found in zip(promised, least, strict=True):
            if found != int(distance):
                print(f"{name}: {array} is used again after {found} rounds, and its safelen is {distance}")
                is_right = False
    return is_right


def main() -> int:
    seen: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(sys.argv[1:], env=os.environ | {"CU2CL_EXPORT": folder}, check=True)
        results = [check(source, seen) for source in sorted(Path(folder).glob("*.cl"))]
    print(f"{len(seen)} kernels were measured.")
    return 0 if seen and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
