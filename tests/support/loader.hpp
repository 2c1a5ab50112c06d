// For tests that define OpenCL's functions themselves, to watch or break them.
#pragma once

namespace cltile::test {

/// The OpenCL loader's own function of this name.
void* loaders_function(const char* name);

}  // namespace cltile::test
