# shellcheck shell=bash
# check.sh code|examples|signatures|commands|links: what the manual shows must be real.
source "$SOURCE/tests/support/script.sh"

pages=("$SOURCE"/*.md "$SOURCE"/docs/*.md)
flags=(-I"$SOURCE/include" -I. -DCL_TARGET_OPENCL_VERSION=120 -Wall -Werror -Wno-unused)

# extract LANGUAGE PARAMETERS PAGE...: each block as a function, which takes the names that the
# pages use without declaring them.
extract() {
  awk -v fence='```'"$1" -v parameters="$2" '
    $0 == fence { inside = 1; body = ""; start = FNR + 1; next }
    inside && /^```/ {
      inside = 0
      if (body ~ /int main/) next
      printf "void snippet%d(%s) {{\n#line %d \"%s\"\n%s}}\n", ++count, parameters, start, FILENAME, body
    }
    inside && /^#include/ { print; $0 = "" }
    inside { body = body $0 "\n" }
    END { exit count == 0 }' "${@:3}"
}

check_code() {
  local page fragments=() shared='cl_command_queue queue, cl_mem a_buffer, cl_mem b_buffer, cl_mem c_buffer, '
  shared+='size_t m, size_t n, size_t k, cl_event a_is_ready, cl_event b_is_ready'
  echo 'extern const unsigned char programs[]; extern const size_t programs_size;' >programs.h
  extract c "$shared, cltile_context *context, cltile_matrix b, cltile_matrix c" "${pages[@]}" >snippets.c
  cc -std=c99 "${flags[@]}" -include stdio.h -include cltile/cltile.h -fsyntax-only snippets.c
  for page in "${pages[@]}"; do [[ $page == */reference.md || $page == */tutorial.md ]] || fragments+=("$page"); done
  extract cpp "$shared, cltile::Context context, cltile::View a, cltile::View inverse" "${fragments[@]}" >snippets.cpp
  c++ -std=c++20 "${flags[@]}" -include iostream -include cltile/cltile.hpp -fsyntax-only snippets.cpp

  # The README's program is followed by its output.
  awk '/^```/ { language = inside ? "" : substr($0, 4); inside = !inside; next }
       language == "cpp" { print >"readme.cpp" }
       language == "text" { print >"readme.txt" }' "$SOURCE/README.md"
  c++ -std=c++20 "${flags[@]}" readme.cpp -L"$BUILD/lib" -lcltile -lOpenCL -o readme
  LD_LIBRARY_PATH=$BUILD/lib expect_output "$(<readme.txt)" ./readme
}

# The C++ blocks of a page become one program, which must print the text blocks that follow them.
# After a block marked "setup", each of the others starts afresh from that.
check_examples() {
  local page
  for page in reference tutorial; do
    awk -v program=$page.cpp -v output=$page.txt '
      /^```/ && !inside { inside = 1; before = kind; kind = substr($0, 4); block = ""; next }
      /^```/ {
        inside = 0
        if (kind == "cpp setup") setup = block
        if (kind == "cpp") body = body (setup ? "{\n" setup block "}\n" : block)
        if (kind == "text" && before == "cpp") printf "%s", block >output
      }
      inside && kind == "cpp" && /^#include/ { print >program; next }
      inside { block = block $0 "\n" }
      END { print "int main() {\n" body "}" >program }' "$SOURCE/docs/$page.md"
  done
  sed -i '1i #include <cltile/cltile.hpp>\n#include <cmath>\n#include <iostream>' reference.cpp
  for page in reference tutorial; do
    c++ -std=c++20 "${flags[@]}" $page.cpp -L"$BUILD/lib" -lcltile -lOpenCL -o $page
    (cd "$SOURCE" && LD_LIBRARY_PATH=$BUILD/lib "$work/$page") | diff -u $page.txt - ||
      fail "docs/$page.md shows other output than its examples print"
  done
}

check_signatures() { python3 -B "$SOURCE/tests/docs/signatures.py"; }

# Many of these name the reader's own files or take minutes, so they are held against the help.
check_commands() {
  local subcommand arguments word help checked=0
  while read -r _ subcommand arguments; do
    help=$("$BUILD/bin/cltile" "$subcommand" --help)
    [[ $help == *"cltile $subcommand"* ]] || fail "there is no subcommand $subcommand"
    for word in $arguments; do
      [[ $word != --* ]] || grep -qE -- "$word\b" <<<"$help" || fail "$subcommand has no $word"
    done
    checked=$((checked + 1))
  done < <(awk '/^```/ { inside = !inside } inside' "${pages[@]}" |
    grep -oP '(^|\$ |\| )\K(cltile|tools/run) [a-z][^|#]*')
  ((checked > 0)) || fail "the pages show no command"
}

check_links() {
  local page link file
  for page in "${pages[@]}"; do
    while read -r link; do
      file=$page
      [[ $link == \#* ]] || file=$(dirname "$page")/${link%#*}
      [[ -e $file ]] || fail "$page links to $link, which does not exist"
      [[ $link != *#* ]] || sed -n 's/^#* //p' "$file" | tr 'A-Z ' 'a-z-' | tr -d '`,:' |
        grep -x "${link#*#}" >/dev/null || fail "$page links to $link, which is no heading"
    done < <(awk '/^```/ { inside = !inside } !inside' "$page" | grep -oP '\]\(\K(?!https?:)[^)]+')
  done
}

"check_$1"
