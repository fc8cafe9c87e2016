# shellcheck shell=bash
# Completion of berth for bash. Commands, flags and choices are read from --help.

_berth()
{
    local berth=${COMP_WORDS[0]/#\~/$HOME} command=${COMP_WORDS[1]}
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local words='' help value
    COMPREPLY=()

    # Bash splits "--flag=value" into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words="$("$berth" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
        words+=' --help --version'
    else
        help=$("$berth" help "$command" 2>/dev/null | sed -n '/^Flags:/,/^$/p')
        # What the flag before this word takes, such as FILE or table|json.
        value=$(awk -v flag="$previous" '
            { sub(/^ +/, ""); sub(/  .*/, ""); n = split($0, part, /,? /) }
            (part[1] == flag || part[2] == flag) && part[n] !~ /^-/ { print part[n] }' <<<"$help")
        if [[ $value == *'|'* ]]; then
            words=${value//|/ }
        elif [[ -z $value && $word == -* ]]; then
            words=$(sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' <<<"$help")
        elif [[ -n $value && $value != *FILE && $value != *PATH && $value != DIR ]]; then
            compopt +o default 2>/dev/null
        fi
    fi
    [[ -z $words ]] || mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _berth berth
