#!/usr/bin/env python3
"""Builds and runs the benchmarks that this machine has devices for, and prints each figure beside its reference."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WARP_KERNELS = ["sum", "scan", "ballot", "butterfly"]
KERNELS = "triad stencil transpose gemm histogram n-body convolution spmv black-scholes kth-law".split() + WARP_KERNELS


@dataclass
class Row:
    measure: str
    ours: float
    reference: float
    unit: str

    @property
    def ratio(self) -> float:
        return self.ours / self.reference


@dataclass
class Bench:
    build: Path
    rounds: int
    side: int | None
    devices: list[dict[str, object]]

    def has(self, device: str) -> bool:
        return any(one["kind"] == device for one in self.devices)

    def has_cuda(self) -> bool:
        on_nvidia = any(one["kind"] == "gpu" and "NVIDIA" in str(one["platform"]) for one in self.devices)
        return on_nvidia and (self.build / "bench/nvcc_kernels").exists()

    def output(self, device: str, program: str, *arguments: object, **variables: str) -> str:
        return output_of(self.build / "bench" / program, *arguments, CU2CL_DEVICE=device, **variables)

    def medians(self, *runs: Callable[[], str]) -> list[dict[str, float]]:
        """Each kernel's time in each of the runs, which take turns."""
        samples: list[dict[str, list[float]]] = [{} for _ in runs]
        for _ in range(self.rounds):
            for run, times in zip(runs, samples):
                for name, time in map(str.split, run().splitlines()):
                    times.setdefault(name, []).append(float(time))
        return [{name: statistics.median(values) for name, values in times.items()} for times in samples]


def output_of(*command: object, **variables: str) -> str:
    words = list(map(str, command))
    try:
        return subprocess.check_output(words, env=os.environ | variables, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench/run.py: {error}")


def skip(what: str, lack: str) -> None:
    print(f"Skipped: {what}, for want of {lack}.", file=sys.stderr)


def beside_nvcc(bench: Bench) -> Iterator[Row]:
    if not bench.has_cuda():
        return skip("the kernels beside nvcc's", "nvcc and an NVIDIA GPU")
    arguments = [bench.side or 8192, *KERNELS]
    ours, theirs = bench.medians(
        lambda: bench.output("gpu", "ported_kernels", *arguments),
        lambda: bench.output("gpu", "nvcc_kernels", *arguments),
    )
    for name in ours:
        yield Row(f"gpu: {name}, against nvcc -O3", ours[name], theirs[name], "us")
    means = [statistics.geometric_mean(times.values()) for times in (ours, theirs)]
    yield Row("gpu: the geometric mean of those", means[0], means[1], "us")


def warps_on_cpu(bench: Bench) -> Iterator[Row]:
    if not bench.has("cpu"):
        return skip("warp operations", "the device cpu")
    names = [name + suffix for name in WARP_KERNELS for suffix in ("", "-shared")]
    [times] = bench.medians(lambda: bench.output("cpu", "ported_kernels", bench.side or 4096, *names))
    for name in WARP_KERNELS:
        yield Row(f"cpu: {name} by warp operations, against shared memory", times[name], times[name + "-shared"], "us")


def kth_law_on_emulator(bench: Bench) -> Iterator[Row]:
    if not bench.has("fpga-emu"):
        return skip("kthLaw beside a port by hand", "the device fpga-emu")
    for state, setting in (("off", "False"), ("on", "True")):
        ours, by_hand = bench.medians(
            lambda: bench.output("fpga-emu", "ported_kth_law", CL_CONFIG_USE_VECTORIZER=setting),
            lambda: bench.output("fpga-emu", "kth_law_by_hand", CL_CONFIG_USE_VECTORIZER=setting),
        )
        measure = f"fpga-emu, vectoriser {state}: kthLaw, against a literal port"
        yield Row(measure, ours["kth-law"], by_hand["kth-law"], "us")


def dsp_packets(bench: Bench, side: str, case: str, **variables: str) -> float:
    settings = {"CU2CL_DEVICE": "dsp", "CU2CL_DSP_STATS": "1"} | variables
    command = [str(bench.build / "bench/dsp_kernels"), side, case]
    run = subprocess.run(command, env=os.environ | settings, text=True, capture_output=True, check=False)
    counts = re.findall(r"^cu2cl dsp: +\d+ +(\d+)", run.stderr, re.MULTILINE)
    if run.returncode != 0 or not counts:
        sys.exit(f"bench/run.py: {' '.join(command)} failed:\n{run.stderr}")
    return sum(map(int, counts)) / 1000


def beside_plain_loops(bench: Bench) -> Iterator[Row]:
    if not bench.has("dsp"):
        return skip("the kernels beside plain loops", "the device dsp")
    kinds: dict[str, list[Row]] = {}
    for kind, case in map(str.split, bench.output("dsp", "dsp_kernels").splitlines()):
        plain = dsp_packets(bench, "plain", case, CU2CL_DSP_HVX="0", CU2CL_PORTABLE="1")
        row = Row(f"dsp: {case}, in packets, against a plain loop", dsp_packets(bench, "cuda", case), plain, "k")
        kinds.setdefault(kind, []).append(row)
        yield row
    for kind, rows in kinds.items():
        ours = statistics.geometric_mean(row.ours for row in rows)
        plain = statistics.geometric_mean(row.reference for row in rows)
        yield Row(f"dsp: the geometric mean of the {kind} kernels", ours, plain, "k")


def runtime(bench: Bench) -> Iterator[Row]:
    programs: list[list[object]] = [["launch_cost"], ["second_start", bench.build / "bench/ported_sample"]]
    if bench.has_cuda():
        programs.append(["hybrid_frame"])
    else:
        skip("the hybrid frame", "nvcc and an NVIDIA GPU")
    for device in filter(bench.has, ("gpu", "cpu", "fpga-emu")):
        for program, *arguments in programs:
            for row in json.loads(bench.output(device, str(program), *arguments, "--json")):
                yield Row(**row | {"measure": f"{device}: {row['measure']}"})


def translator(bench: Bench) -> Iterator[Row]:
    text = output_of(sys.executable, ROOT / "bench/translator.py", "--build", bench.build, "--rounds", bench.rounds)
    return (Row(**row) for row in json.loads(text))


PARTS = {
    "nvcc": beside_nvcc,
    "warps": warps_on_cpu,
    "kth-law": kth_law_on_emulator,
    "dsp": beside_plain_loops,
    "runtime": runtime,
    "translator": translator,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Example: bench/run.py --only warps --json warps.json")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="cu2cl's build folder")
    parser.add_argument("--no-build", action="store_true", help="run the programs that are there")
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part; may be repeated")
    parser.add_argument("--rounds", type=int, default=5, help="how many runs each median is of")
    parser.add_argument("--side", type=int, help="the kernels work on about SIDE x SIDE elements")
    parser.add_argument("--json", type=Path, help="where the results go; default: bench.json in the build folder")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    build = options.build.resolve()

    if not options.no_build and subprocess.call(["cmake", "--build", build, "-t", "cu2cl", "bench"], stdout=sys.stderr):
        sys.exit("bench/run.py: the benchmarks do not build; has scripts/test or scripts/demo made the build folder?")
    bench = Bench(build, options.rounds, options.side, json.loads(output_of(build / "bin/cu2cl", "devices", "--json")))
    rows = []
    print(f"{'':72}{'ours':>10} {'reference':>10} {'':4}{'ratio':>6}", flush=True)
    for part in options.only or PARTS:
        for row in PARTS[part](bench):
            print(f"{row.measure:72}{row.ours:10.2f} {row.reference:10.2f} {row.unit:4}{row.ratio:6.2f}", flush=True)
            rows.append(asdict(row) | {"ratio": row.ratio})
    results = json.dumps({"devices": bench.devices, "figures": rows}, indent=2)
    (options.json or build / "bench.json").write_text(results + "\n")


if __name__ == "__main__":
    main()
