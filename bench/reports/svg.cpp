#include "bench/reports/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/reports/printable.hpp"

namespace cltile::benchmark {
namespace {

// Narrow, so that the text is still legible at a phone's width.
constexpr double picture_width = 420, margin = 14, plot_left = 62, plot_right = 396;
constexpr double plot_top = 58, plot_bottom = 268, legend_top = 326, legend_row = 19;
constexpr double letter_width = 8.2;  // of the widest common sans-serif font, on average

// The first six are distinct under the common kinds of colour blindness, and all show on both
// papers.
constexpr std::array colours{"#1f86cf", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#6cc4f0",
                             "#9a8c00", "#9467e0", "#a0705a", "#7cc242", "#e5456f", "#2bb8b0"};
constexpr const char* grey = "#888";

constexpr std::string_view chart_style = R"(<style>
.chart { --paper: #fff; --ink: #222; --soft: #595959; --rule: #e4e4e4; fill: var(--ink) }
@media (prefers-color-scheme: dark) {
  .chart { --paper: #16181c; --ink: #e8e8e8; --soft: #aab; --rule: #33373e }
}
.chart .paper { fill: var(--paper) } .chart .soft { fill: var(--soft) } .chart .rule { stroke: var(--rule) }
</style>
)";

const char* colour_of(const Series& series) {
  const bool is_grey = series.mark == Mark::limit || series.colour == no_colour;
  return is_grey ? grey : colours[series.colour % colours.size()];
}

// At most as many letters as fit `width`. It cuts only between the characters of UTF-8.
std::string fitted(const std::string& text, double width) {
  auto room = static_cast<std::size_t>(width / letter_width);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] & 0xC0) != 0x80 && room-- == 0) return text.substr(0, at) + "…";
  }
  return text;
}

bool has_line(const Series& series) {
  return series.mark == Mark::line || series.mark == Mark::limit;
}

class Axis {
 public:
  /// Covers the values. A `base` of zero makes it linear.
  Axis(const std::vector<double>& values, double base, double from, double to)
      : logarithmic_(base > 0), from_(from), to_(to) {
    const auto [least, most] =
        values.empty() ? std::ranges::minmax_result<double>{1, 1} : std::ranges::minmax(values);
    if (logarithmic_) {
      const auto exponent = [&](double value) { return std::log2(value) / std::log2(base); };
      ticks_.push_back(std::pow(base, std::floor(exponent(least))));
    } else {
      ticks_.push_back(0);
    }
    const double step = round_step(most / 6);
    while (ticks_.size() < 2 || ticks_.back() < most) {
      ticks_.push_back(logarithmic_ ? ticks_.back() * base : ticks_.back() + step);
    }
  }

  const std::vector<double>& ticks() const { return ticks_; }
  double place(double value) const {
    const double first = scaled(ticks_.front());
    return from_ + (to_ - from_) * (scaled(value) - first) / (scaled(ticks_.back()) - first);
  }

 private:
  // The least of 1, 2 and 5 times a power of ten that reaches `rough`.
  static double round_step(double rough) {
    const double power = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {1, 2, 5}) {
      if (factor * power >= rough) return factor * power;
    }
    return 10 * power;
  }
  double scaled(double value) const { return logarithmic_ ? std::log(value) : value; }

  bool logarithmic_;
  double from_, to_;
  std::vector<double> ticks_;
};

std::vector<double> coordinates(const Chart& chart, double Point::*coordinate) {
  std::vector<double> values;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) values.push_back(point.*coordinate);
  }
  return values;
}

std::string label(double x, double y, std::string_view attributes, std::string_view text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                     escaped(text));
}

std::string rule(double x1, double y1, double x2, double y2, std::string_view attributes) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", x1, y1, x2, y2, attributes);
}

// A path from the mark's centre.
const char* outline_of(Shape shape) {
  switch (shape) {
    case Shape::circle: return "m-3.4 0a3.4 3.4 0 0 0 6.8 0a3.4 3.4 0 0 0-6.8 0z";
    case Shape::square: return "m-3-3h6v6h-6z";
    case Shape::triangle: return "m0-4.4l4 7h-8z";
    case Shape::diamond: return "m0-4.4l4 4.4l-4 4.4l-4-4.4z";
    case Shape::wedge: break;
  }
  return "m0 4.4l4-7h-8z";
}

std::string dot(double x, double y, const Series& series, std::string_view tooltip) {
  if (series.mark == Mark::limit || series.mark == Mark::swatch) return {};
  return fmt::format(R"(<path d="M{:.1f} {:.1f}{}" fill="{}" stroke="{}" stroke-width="1.3">)"
                     "<title>{}</title></path>\n",
                     x, y, outline_of(series.shape),
                     series.mark == Mark::rings ? "none" : colour_of(series), colour_of(series),
                     escaped(tooltip));
}

std::string grid(const Chart& chart, const Axis& x, const Axis& y) {
  constexpr auto faint = R"(class="rule")", centred = R"(text-anchor="middle")";
  std::string svg;
  constexpr std::size_t most_labels = 7;
  const std::size_t labelled_step = (x.ticks().size() + most_labels - 1) / most_labels;
  for (std::size_t index = 0; const double tick : x.ticks()) {
    svg += rule(x.place(tick), plot_top, x.place(tick), plot_bottom, faint);
    if (index++ % labelled_step != 0) continue;
    svg += label(x.place(tick), plot_bottom + 19, centred,
                 tick < 1 ? fmt::format("1/{:g}", 1 / tick) : fmt::format("{:g}", tick));
  }
  for (const double tick : y.ticks()) {
    svg += rule(plot_left, y.place(tick), plot_right, y.place(tick), faint);
    svg +=
        label(plot_left - 6, y.place(tick) + 4, R"(text-anchor="end")", fmt::format("{:g}", tick));
  }
  svg += label((plot_left + plot_right) / 2, plot_bottom + 38, centred, chart.x_label);
  return svg + label(-(plot_top + plot_bottom) / 2, 16,
                     R"svg(text-anchor="middle" transform="rotate(-90)")svg", chart.y_label);
}

std::string stroke_of(const Series& series) {
  constexpr std::array dashes{"6 4", "2 3", "10 3 2 3"};
  return fmt::format(R"(fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}")",
                     colour_of(series), series.mark == Mark::swatch ? 8 : 2,
                     series.mark == Mark::limit ? dashes[series.colour % dashes.size()] : "none");
}

std::string plotted(const Series& series, const Axis& x, const Axis& y) {
  std::string corners, dots;
  for (const Point& point : series.points) {
    corners += fmt::format("{:.1f},{:.1f} ", x.place(point.x), y.place(point.y));
    dots += dot(x.place(point.x), y.place(point.y), series, point.tooltip);
  }
  if (!has_line(series)) return dots;
  return fmt::format("<polyline points=\"{}\" {}/>\n{}", corners, stroke_of(series), dots);
}

/// Entries flow like words, and wrap at the picture's edge.
struct Legend {
  std::string svg{};
  double x = margin, y = legend_top;

  void add(const Series& series) {
    constexpr double key_width = 24, gap = 18, room = picture_width - 2 * margin - key_width;
    const std::string name = fitted(series.name, room - letter_width);
    const double width = key_width + letter_width * static_cast<double>(name.size());
    if (x > margin && x + width > picture_width - margin) {
      x = margin;
      y += legend_row;
    }
    if (has_line(series) || series.mark == Mark::swatch) {
      svg += rule(x, y, x + 18, y, stroke_of(series));
    }
    svg += label(x + key_width, y + 4, "", name) + dot(x + 9, y, series, series.name);
    x += width + gap;
  }
};

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += letter;
    }
  }
  return safe;
}

std::string as_svg(const Chart& chart) {
  const Axis x(coordinates(chart, &Point::x), 2, plot_left, plot_right);
  const Axis y(coordinates(chart, &Point::y), chart.logarithmic_y ? 10 : 0, plot_bottom, plot_top);
  Legend legend;
  for (const Series& series : chart.series) {
    if (!series.name.empty()) legend.add(series);
  }
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {0} {1}" width="{0}" )"
      R"(height="{1}" role="img" font-family="system-ui, sans-serif" font-size="13.5">)"
      "\n<title>{2}</title>\n{3}"
      R"(<rect class="paper" width="100%" height="100%" fill="#fff"/>)"
      "\n",
      picture_width, legend.y + legend_row, escaped(chart.title), chart_style);
  svg += label(margin, 24, R"(font-size="15" font-weight="600")", chart.title);
  svg += label(margin, 43, R"(class="soft")", fitted(chart.subtitle, picture_width - 2 * margin));
  svg += grid(chart, x, y) + legend.svg;
  // The first series lies on top.
  std::for_each(chart.series.rbegin(), chart.series.rend(),
                [&](const Series& series) { svg += plotted(series, x, y); });
  return svg + "</svg>\n";
}

}  // namespace cltile::benchmark
