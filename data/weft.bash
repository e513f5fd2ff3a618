# Completion for weft. Commands and options come from its --help, so they are never out of date.
# shellcheck shell=bash

_weft_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$current")
}

_weft() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} weft=$1 i

    COMPREPLY=()
    # Bash makes three words of --view=flame.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == -- ]]; then
            if declare -F _command_offset >/dev/null; then _command_offset $((i + 1)); fi
            return
        fi
    done
    if ((COMP_CWORD == 1)); then
        _weft_offer "--help --version $(LC_ALL=C LANGUAGE=C "$weft" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\).*/\1/p')"
    elif [[ $previous == --view || $previous == --table ]]; then
        _weft_offer "$(LC_ALL=C LANGUAGE=C "$weft" "${COMP_WORDS[1]}" --help |
            sed -n "s/^ *$previous=[A-Z]* *//p" | sed 's/.*: //; s/([^)]*)//; s/ or / /; s/,//g')"
    elif [[ $current == -* ]]; then
        _weft_offer "$(LC_ALL=C LANGUAGE=C "$weft" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-[a-z], \)\{0,1\}\(--[a-z-]*\).*/\2/p')"
    fi
}

complete -o default -F _weft weft
