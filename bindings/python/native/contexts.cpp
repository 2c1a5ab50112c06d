#include <cltile/fallback.hpp>
#include <cltile/warm_up.hpp>

#include "bindings/python/native/module.hpp"
#include "bindings/python/native/operand.hpp"

namespace cltile::python {
namespace {

py::tuple summary_of(const DeviceFacts& facts) {
  return py::make_tuple(facts.name, facts.platform, facts.driver, name_of(facts.kind),
                        facts.global_memory, facts.fp64.supported);
}

Context make_context(py::handle queue, const ContextOptions& options) {
  auto* handle = queue.is_none() ? nullptr : handle_of<cl_command_queue>(queue);
  const py::gil_scoped_release released;
  return Context(handle, options);
}

void warm_up_by_name(const Context& context, const std::vector<std::string>& operations,
                     const std::vector<Type>& types) {
  warm_up(context, {operations.begin(), operations.end()}, types);
}

std::vector<std::string> fallback_reasons(const Context& context) {
  std::vector<std::string> reasons;
  for (const Fallback& fallback : fallbacks(context)) reasons.push_back(fallback.reason);
  return reasons;
}

}  // namespace

void define_contexts(py::module_& module) {
  py::enum_<Type>(module, "Type")
      .value("float16", Type::float16)
      .value("float32", Type::float32)
      .value("float64", Type::float64)
      .value("complex64", Type::complex64)
      .value("complex128", Type::complex128);
  py::enum_<Kernels>(module, "Kernels")
      .value("automatic", Kernels::automatic)
      .value("cpu", Kernels::cpu)
      .value("local", Kernels::local)
      .value("subgroup", Kernels::subgroup)
      .value("clblast", Kernels::clblast);

  py::class_<ContextOptions>(module, "ContextOptions")
      .def(py::init())
      .def_readwrite("device", &ContextOptions::device)
      .def_readwrite("kernels", &ContextOptions::kernels)
      .def_readwrite("emulate_double", &ContextOptions::emulate_double)
      .def_readwrite("flush_denormals", &ContextOptions::flush_denormals)
      .def_readwrite("tuning_file", &ContextOptions::tuning_file)
      .def_readwrite("log", &ContextOptions::log)
      .def_readwrite("verify", &ContextOptions::verify)
      .def_readwrite("scratch_limit", &ContextOptions::scratch_limit)
      .def_readwrite("cache_directory", &ContextOptions::cache_directory)
      .def_readwrite("no_disk_cache", &ContextOptions::no_disk_cache)
      .def_readwrite("bundle_file", &ContextOptions::bundle_file)
      .def_readwrite("no_compile", &ContextOptions::no_compile)
      .def_readwrite("no_fallback", &ContextOptions::no_fallback);

  using WithoutGil = py::call_guard<py::gil_scoped_release>;
  py::class_<Context>(module, "Context")
      .def(py::init(&make_context))
      .def("device", [](const Context& context) { return summary_of(context.facts()); })
      .def("emulates_double", &Context::emulates_double)
      .def("finish", &Context::finish, WithoutGil())
      .def("release_scratch", &Context::release_scratch, WithoutGil())
      .def("warm_up", &warm_up_by_name, WithoutGil())
      .def("fallbacks", &fallback_reasons, WithoutGil());

  module.def("devices", [] {
    py::list found;
    for (const Device& device : devices()) found.append(summary_of(device.facts));
    return found;
  });
}

}  // namespace cltile::python
