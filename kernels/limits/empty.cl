// The cost of a launch: one work-item that does nothing. GROUP is that of common/macros.cl.

#include "common/macros.cl"

KERNEL do_nothing(void) {}
