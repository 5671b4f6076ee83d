# shellcheck shell=bash
# What the scripts here share. They set `tools` to the folder with generate_kernels and librandom_reference.a.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

# prepare FOLDER FIRST_SEED COUNT: writes the program random.cu there, with its headers.
prepare() {
    mkdir -p "$1"
    cp "$here"/{harness.cuh,helpers.cuh,case.hpp} "$1"
    "${tools:?}/generate_kernels" "$2" "$3" >"$1/generated"
    cmp -s "$1/generated" "$1/random.cu" || cp "$1/generated" "$1/random.cu"
    rm "$1/generated"
}

# expect FOLDER: writes what the reference prints into the file `expected` there, unless that is up to date.
expect() {
    [[ ! $1/expected -nt $1/random.cu ]] || return 0
    "${CXX:-c++}" -std=c++17 -w -pthread -DREFERENCE -I"$here" -x c++ "$1/random.cu" -x none "$tools/librandom_reference.a" \
        -o "$1/reference"
    "$1/reference" >"$1/printed"
    mv "$1/printed" "$1/expected"
    rm "$1/reference"
}

# run_cases FOLDER SECONDS COMMAND...: prints a line for each case. After a crash or a hang it goes on with the next.
run_cases() {
    local seeds done=0 lines status
    mapfile -t seeds < <(cut -d ' ' -f 1 "$1/expected")
    while ((done < ${#seeds[@]})); do
        status=0
        lines=$("${@:3}" "$done" "$2") || status=$?
        [[ -z $lines ]] || { echo "$lines" && done=$((done + $(wc -l <<<"$lines"))); }
        ((status != 0)) || break
        ((status != 142)) || status="a hang"
        echo "${seeds[done]:-exit} ended with $status"
        done=$((done + 1))
    done
}

# judge FOLDER: reads those lines, and says of each case whether it agrees with the reference.
judge() {
    awk 'NR == FNR { wanted[$1] = $0; order[++count] = $1; next }
        { got[$1] = $0 }
        END {
            if ("exit" in got) print got["exit"]
            for (i = 1; i <= count; i++) {
                name = order[i]
                if (wanted[name] ~ /undefined/) print wanted[name]
                else if (!(name in got)) print name, "did not run"
                else if (got[name] == wanted[name]) print name, "agrees"
                else if (got[name] ~ /ended|not resident/) print got[name]
                else print name, "differs"
            }
        }' "$1/expected" -
}

# run_port FOLDER FORM PROGRAM: runs and judges a port, and names each kernel that was launched in another form.
run_port() {
    CU2CL_LOG=launches run_cases "$1" "${RANDOM_SECONDS:-120}" "$3" 2>"$1/log" | judge "$1" >"$1/verdicts"
    grep -v '^cu2cl: launched ' "$1/log" >&2 || true
    awk -v form="$2" 'FILENAME ~ /log$/ { if ($2 == "launched" && index($0, ", " form " form")) seen[$3] = 1; next }
        { print $2 == "agrees" && !($1 in seen) ? $1 " did not run in the " form " form" : $0 }' "$1/log" "$1/verdicts"
}

# report LABEL: reads the verdicts, and fails unless they are good. A device need not hold two blocks at once.
report() {
    awk -v label="$1" '/ agrees/ { good++; next } / not resident/ { skipped++; next } { print label ": " $0; bad++ }
        END {
            printf "%s: %d agree, %d fail, %d need more resident blocks\n", label, good, bad, skipped
            exit bad > 0 || good == 0
        }'
}

# batches FIRST_SEED COUNT: prints the first seed and the count of each program.
batch_size=125
batches() {
    local first end=$(($1 + $2))
    for ((first = $1; first < end; first += batch_size)); do
        echo "$first $((end - first < batch_size ? end - first : batch_size))"
    done
}

# in_parallel FUNCTION [ARGUMENT...]: calls it on all processors, with the words of each line of input at the end.
in_parallel() {
    local functions
    mapfile -t functions < <(compgen -A function)
    export -f "${functions[@]?}"
    export here tools batch_size
    xargs -P "${CU2CL_JOBS:-$(nproc)}" -L 1 bash -euo pipefail -c '"$@"' - "$@"
}
