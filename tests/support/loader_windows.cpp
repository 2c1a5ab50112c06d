#include <windows.h>

#include "tests/support/loader.hpp"

void* cltile::test::loaders_function(const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(LoadLibraryW(L"OpenCL.dll"), name));
}
