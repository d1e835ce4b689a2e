# shellcheck shell=bash
# Completion for emberscope-cli. The commands and their options come from its --help.

_emberscope_cli_values() {
  local command=$1 option=$2 help=$3

  case $command$option in
    *--format) echo text json csv markdown ;;
    top--sort) echo self inclusive calls name ;;
    *--with) echo perf callgrind node cprofile java heaptrack ;;
    diff--sort | bench--sort) echo self inclusive ;;
    diff--group | bench--group) echo class file object process program ;;
    top--group) echo class file object cycle process program ;;
    convert--to) echo ember folded callgrind pprof speedscope ;;
    tree--shares) echo parent root job ;;
    flamegraph--colors)
      echo name kind object file hot mem io wakeup chain java js perl
      echo red green blue aqua yellow purple orange
      ;;
    flamegraph--bgcolors) echo yellow blue green grey ;;
    *) sed -n "s/^  $option=\([a-z]*|[a-z|]*\) .*/\1/p" <<<"$help" | tr '|' ' ' ;;
  esac
}

_emberscope_cli() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} help choices

  # Bash splits --format=json into three words.
  if [[ $word == = || ${COMP_WORDS[COMP_CWORD]} == = ]]; then
    word='' previous=${COMP_WORDS[COMP_CWORD - 1]}
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  COMPREPLY=()
  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    choices=$(LC_ALL=C "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    choices+=' --help --version'
  else
    help=$(LC_ALL=C "$program" "$command" --help 2>/dev/null)
    if [[ $previous =~ ^--[a-z-]+$ && $help == *" $previous="* ]]; then
      [[ $help =~ " $previous="(FILE|FOLDER|OUT|PATH)" " ]] && return
      choices=$(_emberscope_cli_values "$command" "$previous" "$help")
    elif [[ $word == -* ]]; then
      choices=$(sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
    else
      return # to file names
    fi
  fi
  compopt +o default 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _emberscope_cli emberscope-cli
