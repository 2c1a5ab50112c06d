#include <dlfcn.h>

#include "tests/support/loader.hpp"

void* cltile::test::loaders_function(const char* name) { return dlsym(RTLD_NEXT, name); }
