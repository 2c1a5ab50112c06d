// cltile's C++20 interface.
#pragma once

#include <cltile/compare.hpp>
#include <cltile/context.hpp>
#include <cltile/device.hpp>
#include <cltile/error.hpp>
#include <cltile/factor.hpp>
#include <cltile/fallback.hpp>
#include <cltile/handles.hpp>
#include <cltile/invert.hpp>
#include <cltile/matrix.hpp>
#include <cltile/operations.hpp>
#include <cltile/precision.hpp>
#include <cltile/print.hpp>
#include <cltile/singular_values.hpp>
#include <cltile/solve.hpp>
#include <cltile/transfer.hpp>
#include <cltile/types.hpp>
#include <cltile/update_inverse.hpp>
#include <cltile/view.hpp>
#include <cltile/warm_up.hpp>
