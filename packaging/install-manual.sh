#!/bin/bash
# Usage: install-manual.sh PROGRAMS FOLDER
# Writes roomwire(1) into FOLDER, from what the programs in PROGRAMS print for --help.
set -euo pipefail
umask 022

here=$(dirname "$0")
PATH=$1:$PATH
services=("$1"/roomwire-*)
services=("${services[@]##*/}")

# Usage: describe PROGRAM [WORD]... Prints a subsection for it, or one for each of its commands.
describe() {
    local help commands command
    help=$("$@" --help)
    if [[ $help == "Usage: $* COMMAND"* ]]; then
        commands=$(sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$help")
        for command in $commands; do
            describe "$@" "$command"
        done
    else
        printf '.SS "%s"\n' "${*//-/\\-}"
        awk -f "$here/help-to-roff.awk" <<<"$help"
    fi
}

page() {
    local line service
    while IFS= read -r line; do
        case $line in
        @COMMANDS@) describe roomwire ;;
        @SERVICES@) for service in "${services[@]}"; do describe "$service"; done ;;
        *@VERSION@*) printf '%s\n' "${line/@VERSION@/$(roomwire --version)}" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done <"$here/roomwire.1.in"
}

mkdir -p "$2"
page | gzip -9n >"$2/roomwire.1.gz"
for service in "${services[@]}"; do
    ln -sf roomwire.1.gz "$2/$service.1.gz"
done
