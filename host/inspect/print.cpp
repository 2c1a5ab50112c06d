#include <algorithm>
#include <cltile/print.hpp>
#include <ostream>

#include "host/core/checks.hpp"
#include "host/inspect/snapshot.hpp"
#include "host/inspect/spelling.hpp"

namespace cltile {
namespace ops {
namespace {

// The rows, columns or matrices that are shown: all of them, or a run at each end.
struct ShownAxis {
  std::size_t total;
  std::size_t run;

  ShownAxis(std::size_t count, std::size_t edge)
      : total(count), run(edge < count - count / 2 ? edge : count) {}

  std::size_t runs() const { return run == total ? 1 : 2; }
  std::size_t count() const { return runs() * run; }
  std::size_t start_of(std::size_t which) const { return which * (total - run); }
  bool follows_gap(std::size_t shown) const { return shown == run; }
  std::size_t index_of(std::size_t shown) const { return start_of(shown / run) + shown % run; }
};

// The elements that are shown, indexed as if nothing lay between them.
class Excerpt {
 public:
  Excerpt(const View& view, std::size_t edge)
      : items(view.batch(), edge), rows(view.rows(), edge), cols(view.cols(), edge) {}

  void read(runtime::Call& call, const View& view) {
    for (std::size_t corner = 0; corner < items.runs() * rows.runs() * cols.runs(); ++corner) {
      const std::size_t band = corner / cols.runs();
      const View block = view.item(items.start_of(band / rows.runs()))
                             .block(rows.start_of(band % rows.runs()),
                                    cols.start_of(corner % cols.runs()), rows.run, cols.run);
      corners_.emplace_back(call, block.batched(items.run, view.batch_stride()));
    }
  }

  std::complex<double> operator()(std::size_t item, std::size_t row, std::size_t col) const {
    const std::size_t band = item / items.run * rows.runs() + row / rows.run;
    return corners_[band * cols.runs() + col / cols.run](item % items.run, row % rows.run,
                                                         col % cols.run);
  }

  const ShownAxis items, rows, cols;

 private:
  std::vector<Snapshot> corners_;
};

// What stands around and between the elements of a row, the rows of a matrix, or the matrices.
struct Brackets {
  std::string open, between, close;
};

struct Punctuation {
  Brackets row, matrix, batch;
};

Punctuation matlab_punctuation(const View& view) {
  const bool single = real_type(view.type()) != Type::float64;
  const bool batched = view.batch() != 1;
  const std::string open = std::string(single ? "single(" : "") + (batched ? "cat(3, " : "");
  const std::string indent(open.size(), ' ');
  return {{"", ", ", ""},
          {"[", ";\n " + indent, "]"},
          {open, ", ...\n" + indent, std::string(int{single} + int{batched}, ')')}};
}

Punctuation numpy_punctuation(const View& view) {
  const bool batched = view.batch() != 1;
  const std::string open = batched ? "np.array([" : "np.array(";
  const std::string indent(open.size(), ' ');
  return {view.is_vector() ? Brackets{} : Brackets{"[", ", ", "]"},
          {"[", ",\n " + indent, "]"},
          {open, ",\n\n" + indent,
           fmt::format("{}, dtype=np.{})", batched ? "]" : "", numpy_name(view.type()))}};
}

Punctuation punctuation_for(const View& view, PrintStyle style) {
  if (style == PrintStyle::matlab) return matlab_punctuation(view);
  if (style == PrintStyle::numpy) return numpy_punctuation(view);
  return {{"", "  ", ""}, {"", "\n", ""}, {"", "\n\n", ""}};
}

std::string empty_text(const View& view, PrintStyle style) {
  const auto batch = [&](fmt::format_string<std::size_t> form) {
    return view.batch() == 1 ? "" : fmt::format(form, view.batch());
  };
  if (style == PrintStyle::matlab) {
    return fmt::format("zeros({}, {}{}{})", view.rows(), view.cols(), batch(", {}"),
                       real_type(view.type()) == Type::float64 ? "" : ", 'single'");
  }
  if (style == PrintStyle::numpy) {
    return fmt::format("np.zeros(({}{},{}), dtype=np.{})", batch("{}, "), view.rows(),
                       view.is_vector() ? "" : fmt::format(" {}", view.cols()),
                       numpy_name(view.type()));
  }
  return fmt::format("empty ({})", describe(view));
}

class Printer {
 public:
  Printer(std::ostream& out, const View& view, const Excerpt& shown, const PrintOptions& options)
      : out_(out),
        shown_(shown),
        type_(view.type()),
        style_(options.style),
        digits_(options.digits != 0           ? options.digits
                : style_ == PrintStyle::plain ? 6
                                              : PrintOptions::every_digit),
        marks_(punctuation_for(view, style_)),
        widths_(shown.cols.count()) {
    for (std::size_t row = 0; row < shown.items.count() * shown.rows.count(); ++row) {
      for (std::size_t col = 0; col < widths_.size(); ++col) {
        const std::string text = cell(row / shown.rows.count(), row % shown.rows.count(), col);
        widths_[col] = std::max(widths_[col], text.size());
      }
    }
  }

  void write_batch() const {
    write_list(shown_.items, marks_.batch, [&](std::size_t item) {
      if (style_ == PrintStyle::plain && shown_.items.total > 1) {
        write(fmt::format("item {}:\n", shown_.items.index_of(item)));
      }
      write_list(shown_.rows, marks_.matrix, [&](std::size_t row) {
        write_list(shown_.cols, marks_.row, [&](std::size_t col) {
          write(fmt::format("{:>{}}", cell(item, row, col), widths_[col]));
        });
      });
    });
    write("\n");
  }

 private:
  std::string cell(std::size_t item, std::size_t row, std::size_t col) const {
    return spell(shown_(item, row, col), type_, digits_, style_);
  }

  void write(std::string_view text) const { out_.write(text.data(), std::ssize(text)); }

  template <class WriteOne>
  void write_list(const ShownAxis& axis, const Brackets& brackets, const WriteOne& one) const {
    write(brackets.open);
    for (std::size_t index = 0; index < axis.count(); ++index) {
      if (index > 0) write(brackets.between);
      if (axis.follows_gap(index)) write("..." + brackets.between);
      one(index);
    }
    write(brackets.close);
  }

  std::ostream& out_;
  const Excerpt& shown_;
  Type type_;
  PrintStyle style_;
  int digits_;
  Punctuation marks_;
  std::vector<std::size_t> widths_;
};

void check_print_options(const Checks& checks, const PrintOptions& options) {
  if (options.style < PrintStyle::plain || options.style > PrintStyle::numpy) {
    checks.refuse("{} is not a style", static_cast<int>(options.style));
  }
  if (options.digits < 0) checks.refuse("digits is {}, but may not be negative", options.digits);
  if (options.edge == 0) checks.refuse("edge is 0, which would show nothing");
}

}  // namespace
}  // namespace ops

void print(const Context& context, std::ostream& out, const View& view, const PrintOptions& options,
           const WaitList& after) {
  const ops::Checks checks(context, "print");
  checks.operand("the view", view, ops::Access::none);
  ops::check_print_options(checks, options);
  if (view.empty()) {
    out << ops::empty_text(view, options.style) << '\n';
    return;
  }

  const bool elides =
      options.style == PrintStyle::plain && !options.full &&
      ops::saturating_multiply_add(view.rows() * view.cols(), view.batch(), 0) > options.threshold;
  ops::Excerpt shown(view, elides ? options.edge : std::numeric_limits<std::size_t>::max());
  checks.run(after, [&](runtime::Call& call) { shown.read(call, view); }).wait();
  ops::Printer(out, view, shown, options).write_batch();
}

}  // namespace cltile
