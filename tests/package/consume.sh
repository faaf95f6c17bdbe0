#!/usr/bin/env bash
# Builds and runs consumer/ against an installed Lanewise, or one fetched from this checkout's HEAD.
# usage: consume.sh LANEWISE_BUILD WORK_FOLDER installed|fetched [CMAKE_ARGUMENT...]
set -euo pipefail

here=$(dirname "$(realpath "$0")")
checkout=$(realpath "$here/../..")
lanewise_build=$1 work=$2 route=$3
shift 3

rm -rf "$work"
if [[ $route == installed ]]; then
  "$CMAKE" --install "$lanewise_build" --prefix "$work/prefix"
  origin=(-DCMAKE_PREFIX_PATH="$work/prefix")
elif [[ -e $checkout/.git ]]; then
  origin=(-DURL="file://$checkout" -DCOMMIT="$(git -C "$checkout" rev-parse HEAD)")
else
  echo "skipped: not a git checkout"
  exit 77
fi

"$CMAKE" -S "$here/consumer" -B "$work/build" "${origin[@]}" "$@"
"$CMAKE" --build "$work/build" --target consumer
"$work/build/consumer"
