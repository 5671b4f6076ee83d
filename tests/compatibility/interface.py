#!/usr/bin/env python3
"""Usage: interface.py BUILD_DIR CLANG CUDA_INCLUDE_DIR [KEPT.txt...]

Prints the build's public interface, a line for each part. With lists that were printed so, it fails if any of their
lines has gone. It always fails if a library exports a name that is not cu2cl's.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ("runtime", "fft", "blas", "rand", "interop", "verify")
Node = dict[str, Any]


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.check_output(command, input=given, text=True)


def exported_symbols(build: Path) -> dict[str, str]:
    """The library of each symbol."""
    symbols = {}
    for name in LIBRARIES:
        library = f"libcu2cl_{name}.so.0"
        for symbol in output_of("nm", "-D", "--defined-only", "--format=just-symbols", build / "lib" / library).split():
            if not re.match(r"cu2cl|_Z[A-Z]*5cu2cl", symbol):
                sys.exit(f"{library} exports {symbol}")
            symbols[symbol] = library
    return symbols


def children(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.get("inner", []) if not kinds or child.get("kind") in kinds]


def constant_in(node: Node) -> int | None:
    if node.get("kind") == "ConstantExpr":
        return int(node["value"])
    return next((value for value in map(constant_in, children(node)) if value is not None), None)


def describe(node: Node, scope: str, symbols: dict[str, str]) -> Iterator[str]:
    kind, name = node.get("kind", ""), scope + node.get("name", "")
    if node.get("isImplicit"):
        return
    if node.get("mangledName") in symbols and not node.get("inline") and not children(node, "CompoundStmt"):
        yield f"function {name}: {node['type']['qualType']}, in {symbols[node['mangledName']]}"
    elif kind in ("FunctionDecl", "FunctionTemplateDecl") and "::detail::" not in name:
        yield f"inline {name}"
    elif kind == "EnumDecl":
        value = -1
        for constant in children(node, "EnumConstantDecl"):
            stated = constant_in(constant)
            value = value + 1 if stated is None else stated
            yield f"constant {name + '::' if node.get('scopedEnumTag') else scope}{constant['name']} = {value}"
    elif kind in ("NamespaceDecl", "CXXRecordDecl") and "name" in node:
        if fields := layout_of(node):
            yield f"struct {name}: {fields}"
        for child in children(node):
            yield from describe(child, name + "::", symbols)


def layout_of(record: Node) -> str:
    """The fields in order, with those of unnamed structs and unions in their place."""
    parts = []
    for child in children(record, "FieldDecl", "CXXRecordDecl"):
        if child["kind"] == "FieldDecl":
            parts.append(re.sub(r" at [^)]*", "", child["type"]["qualType"]) + " " + child.get("name", ""))
        elif "name" not in child:
            parts.append(f"{child['tagUsed']} {{{layout_of(child)}}}")
    return "; ".join(parts)


def declarations(build: Path, clang: str, cuda: str) -> Iterator[str]:
    symbols = exported_symbols(build)
    folders = [ROOT / part / "include" for part in ("runtime", "interop", "verify")]
    command = [clang, "-xc++", "-std=c++17", "-w", f"-isystem{cuda}", *(f"-I{folder}" for folder in folders), "-"]
    # The runtime's vector types and CUDA's, which the interop library's header uses, cannot be in one file.
    full_port = ["port.hpp", "compare.hpp", *sorted(path.name for path in folders[0].glob("cu2cl/*"))]
    full_port.remove("blas_routines.h")  # a table, which blas.h includes
    for headers in (full_port, ["interop.hpp"]):
        source = "".join(f"#include <cu2cl/{header}>\n" for header in headers)
        dump = output_of(
            *command, "-fsyntax-only", "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=cu2cl", given=source
        )
        for document in re.findall(r"^{.*?^}", dump, flags=re.M | re.S):
            yield from describe(json.loads(document), "", symbols)
        for name, value in re.findall(
            r"#define ((?i:cu2cl)(?!\w*_VER)\w+) (.*\d.*)", output_of(*command, "-dM", "-E", given=source)
        ):
            yield f"macro {name} {value}"


def commands(build: Path) -> Iterator[str]:
    text = output_of(build / "bin/cu2cl", "--help").split("Subcommands:")[1].split("\n\n")[0]
    subcommands = [f"cu2cl {name}" for name in re.findall(r"^  (\w+) ", text, flags=re.M)]
    for command in ["cu2cl", "cu2cl-nvcc", "cu2cl-setup", *subcommands]:
        program, *words = command.split()
        yield f"command {command}"
        for spellings in re.findall(r"^  (-[\w,-]+)", output_of(build / "bin" / program, *words, "--help"), flags=re.M):
            yield from (f"flag {command} {flag}" for flag in spellings.split(","))


def variables(build: Path) -> Iterator[str]:
    """Those that the man page describes, and that a program or a library has in it."""
    binaries = b"".join(path.read_bytes() for path in [*build.glob("lib/*.so.0"), *build.glob("bin/cu2cl*")])
    for name in re.findall(r"CU2CL_\w+", (build / "share/man/man1/cu2cl.1").read_text()):
        if name.encode() + b"\0" in binaries:
            yield f"variable {name}"


def packages(build: Path) -> Iterator[str]:
    yield from (f"pkg-config {path.stem}" for path in build.glob("pkgconfig/*.pc"))
    cmake = (build / "cu2clTargets.cmake").read_text() + (build / "cu2clFunctions.cmake").read_text()
    for name in re.findall(r"^(?:add_library|add_executable|function)\((cu2cl[\w:]+)", cmake, flags=re.M):
        yield f"cmake {name}"


def main(folder: str, clang: str, cuda: str, *kept_lists: str) -> str | None:
    build = Path(folder)
    lines = {*declarations(build, clang, cuda), *commands(build), *variables(build), *packages(build)}
    if not kept_lists:
        print("\n".join(sorted(lines)))
    gone = [line for path in kept_lists for line in Path(path).read_text().splitlines() if line not in lines]
    return "A release promised these, and they have gone or changed:\n" + "\n".join(gone) if gone else None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
