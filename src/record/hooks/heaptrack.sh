# shellcheck shell=sh
# heaptrack.sh LIBRARY INTERPRETER FOLDER COMMAND...
# Runs the command with heaptrack's library, and leaves a recording for each process in the folder.
library=$1 interpreter=$2 folder=$3
shift 3
preload=$library${LD_PRELOAD:+:$LD_PRELOAD}

# Ctrl+C is for the command. This script goes on, to finish the recording.
trap : INT TERM HUP

# A program that did not load the library gives a recording without a first line.
interpret() {
  trap '' INT TERM HUP
  "$interpreter" <"$1" 2>/dev/null | {
    IFS= read -r first || exit
    case $first in
      v\ *) { printf '%s\n' "$first"; cat; } | gzip -1 >"$2" ;;
    esac
  }
}

if [ "$1" = /bin/sh ] && [ "$2" = -c ]; then
  # The library takes itself out of the environment, so only a shell that sets the variables after
  # it has started passes them on. heaptrack puts each process's id in the place of $$.
  line=$3
  shift 3
  # shellcheck disable=SC2016
  /bin/sh -c 'export LD_PRELOAD="$1" DUMP_HEAPTRACK_OUTPUT="$2"; shift 2; '"$line" \
    sh "$preload" "$folder/.raw."'$$' "$@"
  status=$?
  for raw in "$folder"/.raw.*; do
    [ ! -s "$raw" ] || interpret "$raw" "$folder/heaptrack.${raw##*.}.gz"
    rm -f "$raw"
  done
else
  # Through a pipe, the raw log of a long run never takes up the disk.
  mkfifo "$folder/.pipe" || exit
  interpret "$folder/.pipe" "$folder/heaptrack.gz" &
  exec 9>"$folder/.pipe"
  LD_PRELOAD=$preload DUMP_HEAPTRACK_OUTPUT=$folder/.pipe "$@" 9>&-
  status=$?
  trap '' INT TERM HUP
  exec 9>&-
  wait
fi
exit "$status"
