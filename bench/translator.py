#!/usr/bin/env python3
"""For run.py: times the translator beside `nvcc -c`, and on a project beside one of a tenth the size. Prints JSON."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FILES = {
    "a 17-line file": ROOT / "tests/cli/scale.cu",
    "the sample": ROOT / "samples/cufft_kthlaw/cufft_kthlaw.cu",
}

HEADER = """#pragma once
#include <cstdio>
#include <vector>

struct Image { float* pixels; int width, height; };
__device__ inline int clamped(int i, int n) { return min(max(i, 0), n - 1); }
"""

STAGE = """
// Blurs along a row, and adds up each block.
__global__ void blur_@(Image in, float* sums) {
    __shared__ float tile[256];
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int d = -RADIUS; d <= RADIUS; ++d) sum += expf(-d * d) * in.pixels[blockIdx.y * in.width + clamped(x + d, in.width)];
    tile[threadIdx.x] = sum;
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) tile[threadIdx.x] += tile[threadIdx.x + step];
    }
    if (threadIdx.x == 0) atomicAdd(sums + blockIdx.y, tile[0]);
}

std::vector<float> stage_@(Image in, float* sums) {
    blur_@<<<dim3(in.width / 256, in.height), 256>>>(in, sums);
    std::vector<float> out(in.height);
    if (cudaMemcpy(out.data(), sums, out.size() * sizeof(float), cudaMemcpyDeviceToHost)) puts("stage @ failed");
    return out;
}
"""


@dataclass
class Row:
    measure: str
    ours: float
    reference: float
    unit: str


@dataclass
class Cost:
    seconds: float
    mib: float
    """Of the largest process."""


def run(command: list[str | Path], folder: Path, cache: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=os.environ | {"CU2CL_CACHE_DIR": str(cache)})
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def time_file(cu2cl: Path, name: str, rounds: int, scratch: Path) -> list[Row]:
    """The cache that the second figure finds was filled by another file, in another folder."""
    other = Path(tempfile.mkdtemp(dir=scratch))
    (other / "other.cu").write_text("__global__ void k() {}\n")
    run([cu2cl, "-q", "other.cu"], other, other / "cache")
    nvcc, first, cached = [], [], []
    for _ in range(rounds):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        nvcc.append(run(["nvcc", "-c", FILES[name]], folder, folder).seconds)
        first.append(run([cu2cl, "-q", FILES[name], "-o", "first"], folder, folder / "cache").seconds)
        cached.append(run([cu2cl, "-q", FILES[name], "-o", "cached"], folder, other / "cache").seconds)
    return [
        Row(f"Translating {name}, {when}, against nvcc -c", statistics.median(ours), statistics.median(nvcc), "s")
        for when, ours in (("the first time", first), ("headers cached", cached))
    ]


def write_project(folder: Path, files: int, kernels: int) -> None:
    (folder / "include").mkdir(parents=True)
    (folder / "include/image.cuh").write_text(HEADER)
    database = []
    for i in range(files):
        stages = "".join(STAGE.replace("@", f"{i}_{k}") for k in range(kernels))
        (folder / f"part{i}.cu").write_text(f'#include "image.cuh"\n{stages}')
        command = f"nvcc -Iinclude -DRADIUS={i + 1} -c part{i}.cu"
        database.append({"directory": str(folder), "file": f"part{i}.cu", "command": command})
    (folder / "compile_commands.json").write_text(json.dumps(database))


def time_growth(cu2cl: Path, name: str, sizes: list[tuple[int, int]], rounds: int, scratch: Path) -> list[Row]:
    """`sizes` has the files, and the kernels in each, of the small project and of the large one."""
    base = Path(tempfile.mkdtemp(dir=scratch))
    small, large = base / "small", base / "large"
    write_project(small, *sizes[0])
    write_project(large, *sizes[1])
    run([cu2cl, "-q", "-p", ".", "-o", "warm-up"], small, base / "cache")
    costs: dict[Path, list[Cost]] = {small: [], large: []}
    for i in range(rounds):
        for folder, runs in costs.items():
            runs.append(run([cu2cl, "-q", "-p", ".", "-o", f"port{i}"], folder, base / "cache"))
    seconds = [statistics.median(cost.seconds for cost in costs[folder]) for folder in (large, small)]
    mib = [max(cost.mib for cost in costs[folder]) for folder in (large, small)]
    return [Row(f"{name}: time", seconds[0], seconds[1], "s"), Row(f"{name}: largest process", mib[0], mib[1], "MiB")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="cu2cl's build folder")
    parser.add_argument("--part", choices=["files", "project"], help="measure only this")
    parser.add_argument("--rounds", type=int, default=5, help="how many runs each median is of")
    options = parser.parse_args()
    cu2cl = options.build.resolve() / "bin/cu2cl"

    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.part != "project" and not shutil.which("nvcc"):
            print("Single files are skipped: there is no nvcc to compare with.", file=sys.stderr)
        elif options.part != "project":
            for file in FILES:
                rows += time_file(cu2cl, file, options.rounds, scratch)
        if options.part != "files":
            rows += time_growth(cu2cl, "A project of 60 files, against 6", [(6, 5), (60, 5)], options.rounds, scratch)
            rows += time_growth(
                cu2cl, "A file of 500 kernels, against 50", [(1, 50), (1, 500)], options.rounds, scratch
            )

    print(json.dumps([asdict(row) for row in rows], indent=2))


if __name__ == "__main__":
    main()
