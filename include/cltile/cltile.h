/* cltile's C99 interface. Every options and sync pointer may be null. */
#ifndef CLTILE_CLTILE_H
#define CLTILE_CLTILE_H

#include <cltile/c/base.h>
#include <cltile/c/compare.h>
#include <cltile/c/context.h>
#include <cltile/c/fallback.h>
#include <cltile/c/invert.h>
#include <cltile/c/operations.h>
#include <cltile/c/precision.h>
#include <cltile/c/print.h>
#include <cltile/c/scratch.h>
#include <cltile/c/singular_values.h>
#include <cltile/c/solve.h>
#include <cltile/c/update_inverse.h>
#include <cltile/c/warm_up.h>

#endif
