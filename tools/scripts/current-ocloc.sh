# shellcheck shell=bash disable=SC2154
# Intel's current GPU compiler, from Debian's unstable branch. It is unpacked into a folder with its
# own C library, so nothing is installed on the system.

current_ocloc=$toolbox/current-ocloc

install_current_ocloc() {
  [[ ! -x $current_ocloc/ocloc ]] || return 0
  local mirror package keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ $mirror ]] || die "the current ocloc comes from a Debian mirror, and apt knows none"
  say "unpacking the current ocloc into $current_ocloc"
  rm -rf "$current_ocloc" && mkdir -p "$current_ocloc"/{apt/lists/partial,apt/parts,root}
  echo "deb [signed-by=$keyring] $mirror sid main" >"$current_ocloc/apt/sources.list"
  touch "$current_ocloc/apt/status" # so that apt takes no package to be installed
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$current_ocloc/apt/sources.list"
    -o Dir::Etc::SourceParts="$current_ocloc/apt/parts" -o Dir::Cache="$current_ocloc/apt"
    -o Dir::State::Lists="$current_ocloc/apt/lists" -o Dir::State::status="$current_ocloc/apt/status")
  (
    cd "$current_ocloc/apt" && "${apt[@]}" update &&
      "${apt[@]}" download intel-ocloc libigc2 libigdfcl2 libc6 libstdc++6 libgcc-s1 zlib1g
  ) >&2 || die "cannot download the current ocloc"
  for package in "$current_ocloc"/apt/*.deb; do dpkg-deb -x "$package" "$current_ocloc/root"; done
  rm -rf "$current_ocloc/apt"
  install /dev/stdin "$current_ocloc/ocloc" <<'SCRIPT'
#!/bin/sh
usr=$(dirname "$0")/root/usr
lib=$usr/lib/x86_64-linux-gnu
exec "$lib/ld-linux-x86-64.so.2" --library-path "$lib:$lib/intel-opencl" "$usr"/bin/ocloc-* "$@"
SCRIPT
}
