#include <cltile/c/base.h>

const char* cltile_version() { return CLTILE_VERSION; }
