#!/usr/bin/env python3
"""Usage: check.py BUILD_DIR links|flags|variables|paths

Checks that the manual and the product name the same things.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = (
    "base",
    "bench",
    "board",
    "cli",
    "cmake",
    "cuda_headers",
    "docs",
    "dsp",
    "format",
    "interop",
    "runtime",
    "samples",
    "scripts",
    "tests",
    "translator",
    "verify",
)
SOURCES = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file()]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *SOURCES] if path.suffix == ".md"}
MANUAL = "\n".join(PAGES.values())


def text_of(*folders: str) -> str:
    """All that is written in these folders, apart from the manual."""
    paths = [path for path in SOURCES if path.relative_to(ROOT).parts[0] in folders and path.suffix != ".md"]
    return "\n".join(path.read_text(errors="ignore") for path in paths)


def anchors(page: str) -> set[str]:
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page, flags=re.S), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(_: Path) -> Iterator[str]:
    linked = {ROOT / "README.md"}
    for path, page in PAGES.items():
        for name, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"```.*?```", "", page, flags=re.S)
        ):
            target = (path.parent / name).resolve() if name else path
            linked.add(target)
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                yield f"{path.relative_to(ROOT)} links to {name}#{anchor}, which does not exist"
    yield from (f"no page links to {path}" for path in (ROOT / "docs").iterdir() if path not in linked)


def flags(build: Path) -> Iterator[str]:
    def help_of(*words: str) -> str:
        return subprocess.check_output([build / "bin" / words[0], *words[1:], "--help"], text=True)

    def flags_in(text: str) -> set[str]:
        return set(re.findall(r"(?<![\w-])--([a-z][\w-]*)", text)) - {"help", "version"}

    subcommands = re.findall(r"^  (\w+) ", help_of("cu2cl").split("Subcommands:")[1].split("\n\n")[0], flags=re.M)
    helps = {name: help_of("cu2cl", name) for name in subcommands} | {"": help_of("cu2cl")}
    for text in [*helps.values(), help_of("cu2cl-nvcc")]:
        for flag in flags_in("\n".join(re.findall(r"^  (-\S+)", text, flags=re.M))):
            if not re.search(rf"-{flag}(?![\w-])", MANUAL):
                yield f"the manual does not name --{flag}"
    # Each command line in the manual, up to the program's own arguments or the next command.
    for line in re.findall(r"(?:^|[ `])cu2cl ([^`|&#\n]*)", MANUAL, flags=re.M):
        line = line.split(" -- ")[0]
        for flag in flags_in(re.sub(r"'.*?'", "", line)) - flags_in(helps.get(line.split(" ")[0], helps[""])):
            yield f"the manual has 'cu2cl {line}', which takes no --{flag}"


def variables(_: Path) -> Iterator[str]:
    code = text_of(*FOLDERS) + (ROOT / "CMakeLists.txt").read_text()
    for name in set(re.findall(r"\bCU2CL_\w+", MANUAL)) - set(re.findall(r"CU2CL_\w+", code)):
        yield f"the manual names {name}, and nothing else does"
    tables = "\n".join(re.findall(r"^\| Variable \|.*?\n\n", MANUAL + "\n", flags=re.M | re.S))
    described = set(re.findall(r"CU2CL_\w+", "\n".join(re.findall(r"^\|[^|]*", tables, flags=re.M))))
    product = text_of("cli", "interop", "runtime", "translator", "verify")
    for name in set(re.findall(r'(?:environment|getenv|setting|variable)\w*\("(CU2CL_\w+)"', product)) - described:
        yield f"{name} is in no table of variables"


def paths(_: Path) -> Iterator[str]:
    pattern = rf"(?<![\w/.$-])((?:{'|'.join(FOLDERS)})/[\w./*-]*[\w/])"
    for name in set(re.findall(pattern, MANUAL)) | set(re.findall(r"docs/[\w-]+\.md", text_of(*FOLDERS))):
        # A part in capitals stands for any name.
        if not any(ROOT.glob(re.sub(r"\b(?!README)[A-Z]{3,}\b", "*", name).rstrip("/"))):
            yield f"{name} is named, and does not exist"


if __name__ == "__main__":
    check = {check.__name__: check for check in (links, flags, variables, paths)}[sys.argv[2]]
    sys.exit("\n".join(sorted(set(check(Path(sys.argv[1]))))) or 0)
