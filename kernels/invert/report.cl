// Writes a matrix's report for the host, for a buffer of the application's, or both.
#pragma once

#include "invert/verdict.cl"

// Mirror cltile_report and cltile_device_report.
typedef struct {
  int info, padding;
  ulong rcond, error;
} HostReport;

typedef struct {
  int info;
  float rcond, error;
} DeviceReport;

// Mirrors ops::Reporting. Where a report is not wanted, its buffer is never touched.
typedef struct {
  int first_item, to_host, to_device, keeps_singular_input;
} Reporting;

#define REPORT_PARAMETERS \
  SCRATCH(host_reports), __global DeviceReport *device_reports, Reporting reporting

typedef struct {
  __global HostReport* host;
  __global DeviceReport* device;
  Reporting wanted;
} Reports;

#define OPEN_REPORTS ((Reports){OPEN_SCRATCH(HostReport, host_reports), device_reports, reporting})

// For x ≥ 0, on a device that may have no double.
INLINE void store_as_double(__global ulong* address, part x) {
#if PRECISION == 64
  part_store((__global stored*)address, x);
#else
  const ulong widened = ((ulong)as_uint(x) << 29) + ((ulong)(1023 - 127) << 52);
  *address = x < FLT_MIN ? 0 : x < INFINITY ? widened : (ulong)0x7ff << 52;
#endif
}

// Follows the pivots' sizes, to name the step that `info` blames, and to see their growth.
typedef struct {
  part_v size;  // the smallest so far; zero once one was zero or not finite
  mask_v step;
  part_v largest;
} Weakest;

INLINE Weakest no_weakest(void) {
  return (Weakest){part_of_v((real_v)INFINITY), (mask_v)0, part_of_v(0)};
}

INLINE Weakest weaker(Weakest weakest, part_v size, mask_v step) {
  size = part_choose_v(part_is_finite_v(size), size, part_of_v(0));
  const mask_v is_weaker = part_less_v(size, weakest.size);
  return (Weakest){part_choose_v(is_weaker, size, weakest.size), is_weaker ? step : weakest.step,
                   most_v(weakest.largest, size)};
}

// `info` is 0 or the 1-based step. A failed elimination leaves NaNs, which become 0 and infinity.
INLINE void write_report(Reports reports, int item, int info, part rcond, part error) {
  if (!part_is_finite(rcond)) rcond = part_of(0);
  if (!part_is_finite(error) || (info != 0 && part_less(error, part_of(SINGULAR_ERROR)))) {
    error = part_of(INFINITY);
  }
  item += reports.wanted.first_item;
  if (reports.wanted.to_host) {
    reports.host[item].info = info;
    reports.host[item].padding = 0;
    store_as_double(&reports.host[item].rcond, rcond);
    store_as_double(&reports.host[item].error, error);
  }
  if (reports.wanted.to_device) {
    reports.device[item] =
        (DeviceReport){info, (float)part_to_real(rcond), (float)part_to_real(error)};
  }
}

INLINE element_v not_a_number_v(void) {
  return from_parts_v(part_of_v((real_v)NAN), part_of_v((real_v)NAN));
}

// For a report that has been written, and to the host.
INLINE void revise_error(Reports reports, int item, part error) {
  item += reports.wanted.first_item;
  store_as_double(&reports.host[item].error, error);
  if (reports.wanted.to_device) reports.device[item].error = (float)part_to_real(error);
}
