# shellcheck shell=bash
# Completes `roomwire` from its own --help. Where it offers nothing, the shell offers file names.

_roomwire() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
    local command=("${COMP_WORDS[0]/#\~\//$HOME/}") help choices next
    COMPREPLY=()

    # Only words that the help lists as commands are ever run.
    while help=$("${command[@]}" --help 2>/dev/null) &&
        [[ ${help%%$'\n'*} == *" COMMAND [FLAGS]" ]]; do
        choices=$(sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$help")
        if ((${#command[@]} == COMP_CWORD)); then
            [[ $word != -* ]] || choices=--help
            mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
            return
        fi
        next=${COMP_WORDS[${#command[@]}]}
        grep -qxF -- "$next" <<<"$choices" || return 0
        command+=("$next")
    done

    if [[ $before == --* && $help == *" $before DIR "* ]]; then
        compopt -o filenames +o default 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -d -- "$word")
    elif [[ $word == -* ]]; then
        choices=$(sed -n 's/^  \(-., \)\{0,1\}\(--[a-z][a-z0-9-]*\) .*/\2/p' <<<"$help")
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    fi
}

complete -o default -F _roomwire roomwire
