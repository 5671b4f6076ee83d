# shellcheck shell=bash
# Sourced by the scripts here, which are called as SCRIPT BUILD_DIR CASE. A case runs in an empty folder whose name has a
# space in it, with cu2cl's programs on the PATH.
set -euo pipefail
build=$(realpath "$1")
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
export here PATH=$build/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/a folder"
cd "$scratch/a folder"

fail() {
    echo "FAILED: $1"
    exit 1
}

# exits STATUS TEXT COMMAND...: the command ends with STATUS, and TEXT is in what it prints, which stays in $printed.
exits() {
    local wanted=$1 text=$2 status=0
    shift 2
    printed=$("$@" 2>&1) || status=$?
    [[ $status == "$wanted" ]] || fail "'$*' exits with $status, not $wanted: $printed"
    [[ $printed == *"$text"* ]] || fail "'$*' does not print '$text', but: $printed"
}

# prints TEXT COMMAND...: it succeeds, and prints exactly that.
prints() {
    exits 0 "$@"
    [[ $printed == "$1" ]] || fail "'${*:2}' prints more than '$1': $printed"
}

has() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"; }
absent() { [[ ! -e $1 ]] || fail "$1 exists"; }
