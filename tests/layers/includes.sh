#!/usr/bin/env bash
# Usage: includes.sh ROOT
# Lists each #include that points from one layer to a later one, and fails if there is any.
set -euo pipefail
cd "$1"

# A file belongs to the longest of these that its path starts with.
layers=(include/ kernels/abi/ kernels/common/ kernels/ host/plan/ host/runtime/ host/core/
  host/inspect/ host/fallback/ host/ops/ host/internals. tools/formats/ bench/ tools/ tests/)

# Sets `layer` to the file's place in that list, or to -1.
find_layer() {
  local index longest=""
  layer=-1
  for index in "${!layers[@]}"; do
    if [[ $1 == "${layers[index]}"* && ${#layers[index]} -gt ${#longest} ]]; then
      layer=$index longest=${layers[index]}
    fi
  done
}

may_include() {
  local from=$1 to=$2 own
  [[ $to != *../* ]] || return 1
  case $from in
    # They use only the public headers, which are included in angle brackets.
    bindings/*) [[ $to == bindings/* ]] && return || return 1 ;;
    host/ops/*/plan*) [[ $to == host/ops/*/plan* ]] && return || from=host/plan/ ;;
  esac
  find_layer "$from"
  own=$layer
  find_layer "$to"
  ((layer >= 0 && layer <= own))
}

checked=0 status=0
while IFS=: read -r file line text; do
  target=${text#*\"} && target=${target%%\"*}
  [[ ! -e kernels/$target ]] || target=kernels/$target
  [[ ! -e ${file%/*}/$target ]] || target=${file%/*}/$target
  checked=$((checked + 1))
  may_include "$file" "$target" || { echo "$file:$line may not include $target" && status=1; }
done < <(grep -rnE --include='*.[ch]' --include='*.[ch]pp' --include='*.cl' '^ *# *include *"' \
  include kernels host tools bench bindings)
echo "$checked includes checked"
((checked > 0 && status == 0))
