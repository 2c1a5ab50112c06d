// The standard streams, made to behave alike on every system.
#pragma once

namespace cltile::command {

/// Bytes then pass unchanged, a console shows UTF-8, and a write that cannot be done fails with a
/// reason to report. Call it before any file is opened.
void prepare_standard_streams();

}  // namespace cltile::command
