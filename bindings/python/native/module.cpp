#include "bindings/python/native/module.hpp"

#include <cltile/error.hpp>

namespace cltile::python {
namespace {

namespace py = pybind11;

void raise(const Error& error) {
  py::list reports, causes;
  if (const auto* failure = dynamic_cast<const MatrixError*>(&error)) {
    for (const auto& [info, rcond, estimate] : failure->reports()) {
      reports.append(py::make_tuple(info, rcond, estimate));
    }
    for (const Cause cause : failure->causes()) causes.append(cause);
  }
  // A compiler's log or a path need not be UTF-8.
  const py::object raised =
      py::module_::import("cltile._errors")
          .attr("from_library")(error.status(), py::bytes(error.what()), reports, causes);
  PyErr_SetObject(py::type::handle_of(raised).ptr(), raised.ptr());
}

void define_errors(py::module_& module) {
  py::enum_<cltile_status>(module, "Status")
      .value("invalid_argument", CLTILE_INVALID_ARGUMENT)
      .value("unsupported", CLTILE_UNSUPPORTED)
      .value("singular", CLTILE_SINGULAR)
      .value("not_finite", CLTILE_NOT_FINITE)
      .value("out_of_memory", CLTILE_OUT_OF_MEMORY)
      .value("build_error", CLTILE_BUILD_ERROR)
      .value("device_error", CLTILE_DEVICE_ERROR)
      .value("verify_failed", CLTILE_VERIFY_FAILED);
  py::enum_<Cause>(module, "Cause")
      .value("none", Cause::none)
      .value("singular", Cause::singular)
      .value("not_finite", Cause::not_finite)
      .value("overflow", Cause::overflow)
      .value("underflow", Cause::underflow)
      .value("growing_pivots", Cause::growing_pivots)
      .value("not_symmetric", Cause::not_symmetric)
      .value("not_positive_definite", Cause::not_positive_definite);
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      raise(error);
    }
  });
}

}  // namespace
}  // namespace cltile::python

PYBIND11_MODULE(_native, module) {
  module.attr("version") = cltile_version();
  cltile::python::define_errors(module);
  cltile::python::define_contexts(module);
  cltile::python::define_operations(module);
}
