// The parts of cltile._native. The package's Python modules choose types and shapes, and call
// these.
#pragma once

#include <pybind11/complex.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace cltile::python {

void define_contexts(pybind11::module_& module);
void define_operations(pybind11::module_& module);

}  // namespace cltile::python
