# shellcheck shell=bash
# Shared by the scripts in this folder, which source it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${CU2CL_BUILD_DIR:-$root/build}
jobs=${CU2CL_JOBS:-$(nproc)}

say() { printf '\n==> %s\n' "$*"; }

# Prints the comment that opens the running script.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

wrong_use() {
    printf '%s: %s\n\n' "$0" "$1" >&2
    usage >&2
    exit 2
}

configure() {
    local generator=()
    [[ -f $build_dir/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$root" -B "$build_dir" "${generator[@]}" --log-level=NOTICE -DCU2CL_OPTIMISE_TRANSLATOR=OFF "$@"
}

build() { cmake --build "$build_dir" -j "$jobs" --target "$@"; }
