#!/usr/bin/env python3
"""Usage: dsp_packets.py PROGRAM

Prints the packets for each element in the kernels of dsp_math.cu, and fails if one is far above the manual's figure.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

MANUAL = Path(__file__).resolve().parents[2] / "docs/dsp-maths.md"
ELEMENTS = 4096
# The loop round a function is in the figure too, and other passes shape that.
ALLOWANCE = 1.5


def measured(program: str) -> dict[str, float]:
    environment = os.environ | {"CU2CL_DEVICE": "dsp", "CU2CL_DSP_STATS": "1"}
    table = subprocess.run([program], env=environment, check=True, capture_output=True, text=True).stderr
    rows = re.findall(r"(\d+) +\d+ +of_(\w+?)(?:_entry)?$", table, flags=re.M)
    return {name: int(packets) / ELEMENTS for packets, name in rows}


def stated() -> dict[str, float]:
    figures = {}
    for name, cells in re.findall(r"^\| `(\w+)` \|(.*)\|$", MANUAL.read_text(), flags=re.M):
        precise, _, fast, double = (cell.strip() for cell in cells.split("|")[:4])
        for prefix, figure in (("", precise), ("fast_", fast), ("double_", double)):
            if figure:
                figures[prefix + name] = float(figure)
    return figures


if __name__ == "__main__":
    packets, figures = measured(sys.argv[1]), stated()
    for kernel, count in packets.items():
        print(f"{kernel:<14} {count:7.1f} {figures.get(kernel, '')}")
    slow = [kernel for kernel, figure in figures.items() if packets[kernel] > ALLOWANCE * figure]
    sys.exit(f"far above the manual: {' '.join(slow)}" if slow else 0 if figures else "the manual has no figures")
