# Bash completion for xbench. The program itself lists its decks and benchmarks.
# shellcheck shell=bash

_xbench() {
    local program=$1 typed=$2 before=$3 command=${COMP_WORDS[1]} words=
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $typed == = ]] && typed=
    ((COMP_CWORD > 1)) || command=first
    case $command:$before:$typed in
    *:--backend:* | *:--backends:*) words="cuda hip opencl sycl cpu" ;;
    *:--inject:*) words="wrong nan unwritten idle short" ;;
    *:--only:* | list:list:*) words=$("$program" list | cut -d ' ' -f 1) ;;
    check:--format:*) words="text csv json" ;;
    compare:--format:*) words="text csv json ranks" ;;
    report:--format:*) words="html text csv pairs ranks scaling history soak league" ;;
    *:--out:* | *:--site:* | *:--require:* | *:--set:* | *:--device:* | *:--ranks:* | *:--device-memory:* | *:--margin:*) ;;
    first:*:-*) words="--help --version" ;;
    first:*) words="run verify check compare report submit hpcg devices list decks $("$program" decks | cut -d ' ' -f 1)" ;;
    run:run:[!-]* | run:run: | decks:decks:*) words=$("$program" decks | cut -d ' ' -f 1) ;;
    verify:*:-*) words="--schema" ;;
    check:*:-*) words="--require --template --format" ;;
    compare:*:-*) words="--margin --backends --format" ;;
    report:*:-*) words="--format --out --references" ;;
    submit:*:-*) words="--site --redact --out --template" ;;
    hpcg:*:-*) words="--nx --ny --nz --rt --npx --npy --npz --backend --device --out --dry-run --ranks --device-memory --inject" ;;
    *:-*) words="--backend --device --set --only --out --dry-run --ranks --device-memory --inject" ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}

complete -o default -F _xbench xbench
