#!/usr/bin/env python3
"""Fails if the tables of accuracy in docs/translation.md say anything other than bounds.txt."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent


def facts_in_data(text: str) -> Iterator[str]:
    for for_float, for_double, names in re.findall(r"^bound (\S+) (\S+) (.*)", text, flags=re.M):
        yield from (f"bound {for_float} {for_double} {name}" for name in names.split())
    yield from re.findall(r"^except .*", text, flags=re.M)


def facts_in_manual(text: str) -> Iterator[str]:
    section = text.split("### Maths functions\n")[1].split("\n#")[0]
    bounds, exceptions = re.findall(r"^\|---.*\n((?:\|.*\n)+)", section, flags=re.M)
    for names, for_float, for_double in cells(bounds):
        yield from (f"bound {for_float} {for_double or '-'} {name}" for name in names.split())
    yield from (f"except {name} {inputs}" for name, inputs, _ in cells(exceptions))


def cells(rows: str) -> list[list[str]]:
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows.replace("`", "").splitlines()]


if __name__ == "__main__":
    data = set(facts_in_data((HERE / "bounds.txt").read_text()))
    manual = set(facts_in_manual((HERE.parents[1] / "docs/translation.md").read_text()))
    differences = [f"only in {'bounds.txt' if fact in data else 'the manual'}: {fact}" for fact in data ^ manual]
    sys.exit("\n".join(sorted(differences)) or 0)
