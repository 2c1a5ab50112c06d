#!/usr/bin/env bash
# exports.sh LIBRARY: it exports the functions that the public headers declare, and nothing else.
source "$SOURCE/tests/support/script.sh"
export LC_ALL=C

# Turns nm's lines into qualified names, without parameters, template arguments or ABI tags.
names() {
  cut -d' ' -f3- | sed -E 's/^(typeinfo|typeinfo name|vtable) for //; s/[(<[].*//' | sort -u
}

[[ $(readelf --dynamic "$1") == *'soname: [libcltile.so.0.1]'* ]] ||
  fail "C programs that were linked with release 0.1.0 would not load this library"

symbols=$(nm --dynamic --defined-only --demangle "$1")
[[ $symbols != *'cltile::ContextOptions const&'* && $symbols != *'cltile::devices()'* ]] ||
  fail "C++ programs that were linked with release 0.1.0 would pass this library their old structs"

names <<<"$symbols" >exported
cat "$SOURCE"/include/cltile/{*.h*,c/*.h} | sed 's://.*::' | tr '\n' ' ' >headers
grep -q '^cltile::gemm$' exported || fail "nm's output was not understood"

# A namespace or class that the headers never define is internal, as is a name that they lack.
while read -r name; do
  [[ $name =~ ^cltile(_[a-z0-9_]+|::(detail::)?([A-Z][A-Za-z0-9]*::)*[^:]+)$ ]] ||
    fail "$name is exported, but is not in cltile's public namespace"
  for word in ${name//[:~]/ }; do
    [[ $word == operator* ]] || grep -qw -- "$word" headers || fail "no header declares $name"
  done
done <exported

# Every function that a header declares at namespace scope and leaves for the library to define.
cat "$SOURCE"/include/cltile/{*.h*,c/*.h} |
  sed -En '/^(#|template|inline|constexpr|typedef|using|requires|concept|class|struct)/d; /[{}]/d
           /^[A-Za-z]/{:more; /[;{}]/!{N; b more}; /;$/s/^[^(]*[ *&]([a-z0-9_]+)\(.*/\1/p}' >declared
(($(wc -l <declared) > 30)) || fail "the headers were not understood"
while read -r name; do
  grep -qxE "(cltile::(detail::)?)?$name" exported || fail "$name is declared, but not exported"
done <declared
