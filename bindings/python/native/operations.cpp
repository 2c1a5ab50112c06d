// Each function names its arrays' axes and uses, with the result first, and makes one library call.
#include <cltile/cltile.hpp>

#include "bindings/python/native/call.hpp"
#include "bindings/python/native/module.hpp"

namespace cltile::python {
namespace {

using Array = py::handle;
using Number = std::complex<double>;
using After = const WaitList&;

View conjugated_if(bool conjugate, const View& view) {
  return conjugate ? view.conjugated() : view;
}
Triangle triangle_of(bool lower) { return lower ? Triangle::lower : Triangle::upper; }
Use use_of_result(Number beta) { return beta == 0.0 ? Use::write : Use::update; }

// For operations on elements, which take any number of dimensions.
Argument elementwise(Array array, Use use) {
  const std::size_t rank = rank_of(array);
  return {array, {rank >= 2, rank >= 1}, use};
}

// The three fields of a DeviceReport are the last axis of an array of floats.
Argument report_fields(Array reports) { return {reports, as_row, Use::write}; }
Split split_for(Array reports) { return reports.is_none() ? Split::allowed : Split::refused; }

void call_gemm(const Context& context, Number alpha, Array a, bool conjugate_a, Array b,
               bool conjugate_b, Number beta, Array c) {
  const Axes axes{rank_of(a) > 1, rank_of(b) > 1};
  run(context, {{c, axes, use_of_result(beta)}, {a, {axes.rows, true}}, {b, {true, axes.cols}}},
      [&](Views views, After after) {
        return gemm(context, alpha, conjugated_if(conjugate_a, views[1]),
                    conjugated_if(conjugate_b, views[2]), beta, views[0], after);
      });
}

void call_symmetric_rank_k(const Context& context, Number alpha, Array a, Number beta, Array c,
                           bool lower) {
  run(context, {{c, as_matrix, Use::update}, {a}}, [&](Views views, After after) {
    return symmetric_rank_k_update(context, alpha, views[1], beta, views[0], triangle_of(lower),
                                   after);
  });
}

void call_hermitian_rank_k(const Context& context, double alpha, Array a, double beta, Array c,
                           bool lower) {
  run(context, {{c, as_matrix, Use::update}, {a}}, [&](Views views, After after) {
    return hermitian_rank_k_update(context, alpha, views[1], beta, views[0], triangle_of(lower),
                                   after);
  });
}

void call_rank1(const Context& context, Number alpha, Array x, Array y, bool conjugate, Array a) {
  run(context, {{a, as_matrix, Use::update}, {x, as_column}, {y, as_column}},
      [&](Views views, After after) {
        return rank1_update(context, alpha, views[1], conjugated_if(conjugate, views[2]), views[0],
                            after);
      });
}

void call_symmetric_rank1(const Context& context, Number alpha, Array x, Array a, bool lower) {
  run(context, {{a, as_matrix, Use::update}, {x, as_column}}, [&](Views views, After after) {
    return symmetric_rank1_update(context, alpha, views[1], views[0], triangle_of(lower), after);
  });
}

void call_hermitian_rank1(const Context& context, double alpha, Array x, Array a, bool lower) {
  run(context, {{a, as_matrix, Use::update}, {x, as_column}}, [&](Views views, After after) {
    return hermitian_rank1_update(context, alpha, views[1], views[0], triangle_of(lower), after);
  });
}

void call_update_inverse(const Context& context, Number alpha, Array x, Array y, bool conjugate,
                         Number beta, Array inverse, Array reports) {
  run(
      context,
      {{inverse, as_matrix, Use::update}, {x, as_column}, {y, as_column}, report_fields(reports)},
      [&](Views views, After after) {
        return update_inverse(context, alpha, views[1], conjugated_if(conjugate, views[2]), beta,
                              views[0], {.device_reports = views[3].buffer()}, after);
      },
      split_for(reports));
}

void call_add(const Context& context, Number alpha, Array a, Number beta, Array b, Array c) {
  run(context, {elementwise(c, Use::write), elementwise(a, Use::read), elementwise(b, Use::read)},
      [&](Views views, After after) {
        return add(context, alpha, views[1], beta, views[2], views[0], after);
      });
}

void call_row_dots(const Context& context, Array a, Array b, bool conjugate, Array dots) {
  run(context, {{dots, as_column, Use::write}, {a}, {b}}, [&](Views views, After after) {
    return row_dots(context, views[1], conjugated_if(conjugate, views[2]), views[0], after);
  });
}

void call_copy(const Context& context, Array from, bool conjugate, Array to) {
  run(context, {elementwise(to, Use::write), elementwise(from, Use::read)},
      [&](Views views, After after) {
        return copy(context, conjugated_if(conjugate, views[1]), views[0], after);
      });
}

void call_fill(const Context& context, Number value, Array a) {
  run(context, {elementwise(a, Use::write)},
      [&](Views views, After after) { return fill(context, value, views[0], after); });
}

void call_set_identity(const Context& context, Array a) {
  run(context, {{a, as_matrix, Use::write}},
      [&](Views views, After after) { return set_identity(context, views[0], after); });
}

void call_invert(const Context& context, Array a, Array inverse, Array reports, bool refine,
                 bool positive_definite, bool wait) {
  run(
      context, {{inverse, as_matrix, Use::write}, {a}, report_fields(reports)},
      [&](Views views, After after) {
        const InvertOptions options{.refine = refine,
                                    .device_reports = views[2].buffer(),
                                    .positive_definite = positive_definite};
        if (!wait) return enqueue_invert(context, views[1], views[0], options, after);
        invert(context, views[1], views[0], options, after);
        return Event();
      },
      split_for(reports));
}

// `a` is a view or factors.
template <class System>
Event solve_system(const Context& context, const System& a, const View& b, const View& x,
                   const SolveOptions& options, bool wait, After after) {
  if (!wait) return enqueue_solve(context, a, b, x, options, after);
  solve(context, a, b, x, options, after);
  return {};
}

Axes axes_of_sides(Array b) { return rank_of(b) == 1 ? as_column : as_matrix; }

void call_solve(const Context& context, Array a, Array b, Array x, Array reports,
                bool positive_definite, bool wait) {
  const Axes axes = axes_of_sides(b);
  run(
      context, {{x, axes, Use::write}, {b, axes}, report_fields(reports), {a}},
      [&](Views views, After after) {
        const SolveOptions options{.device_reports = views[2].buffer(),
                                   .positive_definite = positive_definite};
        return solve_system(context, views[3], views[1], views[0], options, wait, after);
      },
      split_for(reports));
}

void call_solve_factored(const Context& context, const Factors& factors, Array b, Array x,
                         Array reports, bool wait) {
  const Axes axes = axes_of_sides(b);
  run(
      context, {{x, axes, Use::write}, {b, axes}, report_fields(reports)},
      [&](Views views, After after) {
        return solve_system(context, factors, views[1], views[0],
                            {.device_reports = views[2].buffer()}, wait, after);
      },
      factors.batch() == 1 ? split_for(reports) : Split::refused);
}

Factors call_factor(const Context& context, Array a, Array reports, bool positive_definite,
                    bool wait) {
  std::optional<Factors> factors;
  run(
      context, {{a}, report_fields(reports)},
      [&](Views views, After after) {
        const SolveOptions options{.device_reports = views[1].buffer(),
                                   .positive_definite = positive_definite};
        factors = (wait ? factor : enqueue_factor)(context, views[0], options, after);
        return factors->event();
      },
      Split::refused);
  return *factors;
}

// An error comes after the download, because the rest of the batch has its determinants.
void call_determinant(const Context& context, Array a, Array sign, Array logarithm,
                      bool positive_definite, bool wait) {
  std::exception_ptr failure;
  run(
      context, {{a}, {sign, as_element, Use::write}, {logarithm, as_element, Use::write}},
      [&](Views views, After after) {
        const SolveOptions options{
            .positive_definite = positive_definite, .log_abs_det = views[2], .det_sign = views[1]};
        try {
          return (wait ? factor : enqueue_factor)(context, views[0], options, after).event();
        } catch (const SingularError&) {
          failure = std::current_exception();
          return Event();
        }
      },
      Split::refused);
  if (failure) std::rethrow_exception(failure);
}

void call_singular_values(const Context& context, Array a, Array values, bool wait) {
  run(context, {{values, as_column, Use::write}, {a}}, [&](Views views, After after) {
    if (!wait) return enqueue_singular_values(context, views[1], views[0], after);
    singular_values(context, views[1], views[0], after);
    return Event();
  });
}

}  // namespace

void define_operations(py::module_& module) {
  const py::class_<Factors> factors(module, "Factors");
  module.def("gemm", &call_gemm)
      .def("symmetric_rank_k_update", &call_symmetric_rank_k)
      .def("hermitian_rank_k_update", &call_hermitian_rank_k)
      .def("rank1_update", &call_rank1)
      .def("symmetric_rank1_update", &call_symmetric_rank1)
      .def("hermitian_rank1_update", &call_hermitian_rank1)
      .def("update_inverse", &call_update_inverse)
      .def("add", &call_add)
      .def("row_dots", &call_row_dots)
      .def("copy", &call_copy)
      .def("fill", &call_fill)
      .def("set_identity", &call_set_identity)
      .def("invert", &call_invert)
      .def("solve", &call_solve)
      .def("solve_factored", &call_solve_factored)
      .def("factor", &call_factor)
      .def("determinant", &call_determinant)
      .def("singular_values", &call_singular_values);
}

}  // namespace cltile::python
