// Writes a matrix's report for the host, for a buffer of the application's, or for both.
#pragma once

#include "abi/elimination.h"
#include "common/element.cl"

typedef struct {
  __global ReportForHost* host;  // each is null where it is not wanted
  __global ReportForDevice* device;
} Reports;

#define OPEN_REPORTS                                                                            \
  ((Reports){job.reports_to_host ? OPEN_SCRATCH(ReportForHost, reports) + job.first_report : 0, \
             job.reports_to_device ? device_reports + job.first_report : 0})

// For x ≥ 0, on a device that may have no double.
INLINE ulong bits_as_double(part x) {
#if EMULATED
  return part_to_raw(x);
#elif PRECISION == 64
  return as_ulong(x);
#else
  const ulong widened = ((ulong)as_uint(x) << 29) + ((ulong)(1023 - 127) << 52);
  return x < FLT_MIN ? 0 : x < INFINITY ? widened : (ulong)0x7ff << 52;
#endif
}

INLINE void write_error(Reports reports, int item, part error) {
  if (reports.host) reports.host[item].error = bits_as_double(error);
  if (reports.device) reports.device[item].error = (float)part_to_real(error);
}

INLINE void write_report(Reports reports, int item, Failure failure, int step, part rcond,
                         part error) {
  const int info = failure == no_failure ? 0 : step;
  if (reports.host) {
    reports.host[item].info = info | failure << FAILURE_SHIFT;
    reports.host[item].padding = 0;
    reports.host[item].rcond = bits_as_double(rcond);
  }
  if (reports.device) {
    reports.device[item].info = info;
    reports.device[item].rcond = (float)part_to_real(rcond);
  }
  write_error(reports, item, error);
}
