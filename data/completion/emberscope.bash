# shellcheck shell=bash
# Completion for emberscope: its options, and otherwise file names.

_emberscope() {
  COMPREPLY=()
  if [[ $2 == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W '--base --demo --help --path-map --per --rename --source-dir --source-map --symbols --version --vs' -- "$2")
  fi
}

complete -o default -F _emberscope emberscope
