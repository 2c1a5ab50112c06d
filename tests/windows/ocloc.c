/* Stands in for ocloc. Its program is the options that it was given, and it needs its input. */
#include <stdio.h>
#include <string.h>
#include <wchar.h>

static const wchar_t* option(wchar_t** words, const wchar_t* name) {
  while (*words != NULL && wcscmp(*words, name) != 0) ++words;
  return *words != NULL ? words[1] : L"";
}

int wmain(int count, wchar_t** words) {
  if (count < 2 || _wfopen(option(words, L"-file"), L"rb") == NULL) return 1;
  const wchar_t* const options = option(words, L"-options");
  if (wcsstr(options, L"-DMAKE_OCLOC_GIVE_UP") != NULL) {
    fputs("the log of a failure\n", stderr);
    return 1;
  }
  wchar_t path[1024];
  swprintf(path, 1024, L"%ls/%ls", option(words, L"-out_dir"), option(words, L"-output"));
  FILE* const program = _wfopen(path, L"wb");
  return program == NULL || fprintf(program, "given <%ls>", options) < 0;
}
