#!/bin/bash
# Usage: lint.sh [--fix] [CHECK]...
# Runs the checks, all of them by default, and goes on after one fails. With --fix, runs only
# the formatters, and lets them rewrite files.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

checks=(layers clang-format ruff mypy shellcheck buf biome tsc clang-tidy)
fix=false
if [ "${1:-}" = --fix ]; then
    checks=(clang-format ruff buf biome tsc)
    fix=true
    shift
fi
[ $# = 0 ] || checks=("$@")

python=build/venv/bin/python

# Usage: each PATTERN COMMAND... Runs the command on the project's files of that name.
each() {
    find clients common deploy packaging services tests tools -name "$1" -print0 | sort -z |
        xargs -0 --no-run-if-empty "${@:2}"
}

# Usage: conda PACKAGE=VERSION PROGRAM ARGUMENT... Without micromamba, PATH may supply the program.
conda() {
    local programs
    if ! command -v micromamba >/dev/null && command -v "$2" >/dev/null; then
        "${@:2}"
    else
        programs=$(tools/conda-install.sh "$1") &&
            CONDA_PREFIX=${programs%/bin} PATH=$programs:$PATH "${@:2}"
    fi
}

check-layers() {
    $python tools/check_layers.py
}

check-clang-format() {
    if $fix; then
        each '*.[ch]' clang-format -i
    else
        each '*.[ch]' clang-format --dry-run --Werror
    fi
}

check-clang-tidy() {
    cmake --build build --target rw-store >/dev/null &&
        each '*.c' -P "$(nproc)" -n 4 clang-tidy -p build --quiet 2>&1 |
        sed '/^[0-9]* warnings* .*generated\.$/d'
}

check-ruff() {
    if $fix; then
        $python -m ruff check --quiet --fix-only && $python -m ruff format --quiet
    else
        $python -m ruff check --quiet && $python -m ruff format --quiet --diff
    fi
}

check-mypy() {
    $python -m mypy --no-error-summary
}

check-shellcheck() {
    each '*.sh' shellcheck .ci/run packaging/completion.bash
}

check-buf() {
    local buf=(conda buf=1.66.0 buf)
    if $fix; then
        "${buf[@]}" format --write proto
    else
        "${buf[@]}" lint && "${buf[@]}" format --diff --exit-code proto || return
        local baseline
        for baseline in tests/compat/releases/*/proto.binpb; do
            "${buf[@]}" breaking --against "$baseline" || return
        done
    fi
}

check-biome() {
    local biome=(conda biome=2.4.10 biome check --error-on-warnings)
    if $fix; then
        "${biome[@]}" --write --linter-enabled=false
    else
        "${biome[@]}"
    fi
}

check-tsc() {
    local typescript=(conda typescript=5.9.3)
    if $fix; then
        "${typescript[@]}" tools/web-types.sh --fix
    else
        tools/node-types.sh && "${typescript[@]}" tsc --project tsconfig.json &&
            "${typescript[@]}" tools/web-types.sh
    fi
}

run() {
    SECONDS=0
    if "check-$1"; then
        echo "$1: ok ($SECONDS s)"
    else
        echo "$1: FAILED ($SECONDS s)"
        return 1
    fi
}

for check in "${checks[@]}"; do
    if ! declare -F "check-$check" >/dev/null; then
        echo "No check is named $check" >&2
        exit 2
    fi
done

tools/apt-install.sh lint python || exit
# clang-tidy takes longer than all the others, so it runs beside them and reports last.
tidy=
if [[ " ${checks[*]} " = *" clang-tidy "* ]]; then
    make -s configure-tests || exit
    (trap - INT && run clang-tidy) >build/clang-tidy.log 2>&1 & # Ctrl-C ends it too
    tidy=$!
fi
make -s python || exit

failed=()
for check in "${checks[@]}"; do
    [ "$check" = clang-tidy ] || run "$check" || failed+=("$check")
done
if [ -n "$tidy" ]; then
    wait "$tidy" || failed+=(clang-tidy)
    cat build/clang-tidy.log
fi
if [ ${#failed[@]} != 0 ]; then
    echo "Failed: ${failed[*]}" >&2
    exit 1
fi
