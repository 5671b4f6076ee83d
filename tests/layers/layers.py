"""Checks that no folder includes one above it. layers.txt has the order."""

import re
import sys
from pathlib import Path

SOURCES = {".c", ".cpp", ".h", ".hpp"}
CLANG_FOLDER = "translator/frontend/"


def read_layers() -> list[str]:
    lines = (Path(__file__).parent / "layers.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def included_files(root: Path, path: Path, search: list[Path]) -> list[Path]:
    """Those of the project. A name is looked for in the folders above the file, then on the libraries' paths."""
    folders = [folder for folder in path.parents if folder.is_relative_to(root)] + search
    found = []
    for name in re.findall(r'^#include ["<](.+?)[">]', path.read_text(errors="replace"), re.MULTILINE):
        found += [(folder / name).resolve() for folder in folders if (folder / name).is_file()][:1]
    return found


def main() -> int:
    root = Path(sys.argv[1]).resolve()
    layers = read_layers()
    tops = sorted({layer.split("/")[0] for layer in layers})
    search = [root / top / part for top in tops for part in ("include", "internal", "")]
    faults = [f"layers.txt names {layer}, which is not there" for layer in layers if not (root / layer).is_dir()]

    def layer_of(path: Path) -> str:
        holders = [layer for layer in layers if path.is_relative_to(root / layer)]
        return max(holders, key=len, default="")

    for path in sorted(file for top in tops for file in (root / top).rglob("*") if file.suffix in SOURCES):
        name, own = str(path.relative_to(root)), layer_of(path)
        if not own:
            faults.append(f"{name} is in no layer")
            continue
        for header in included_files(root, path, search):
            other = layer_of(header)
            if not other or layers.index(other) > layers.index(own):
                faults.append(f"{name} includes {header.relative_to(root)}, which is above {own}")
        if "#include <clang/" in path.read_text(errors="replace") and not name.startswith(CLANG_FOLDER):
            faults.append(f"{name} includes Clang, which only {CLANG_FOLDER} may")
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
