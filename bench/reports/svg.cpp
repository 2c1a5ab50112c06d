#include "bench/reports/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cltile::benchmark {
namespace {

constexpr double picture_width = 720, plot_left = 68, plot_right = 696;
constexpr double plot_top = 64, plot_bottom = 330, legend_top = 394;
constexpr double legend_column = 210, legend_row = 20;
constexpr std::size_t legend_columns = 3;

// Distinct under the common kinds of colour blindness.
constexpr std::array colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                             "#d55e00", "#56b4e9", "#8a7d00"};
constexpr std::array greys{"#444", "#aaa"};

const char* colour_of(const Series& series) {
  return series.mark == Mark::limit ? greys[series.colour % greys.size()]
                                    : colours[series.colour % colours.size()];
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

std::string dot(double x, double y, const Series& series, std::string_view tooltip) {
  if (series.mark == Mark::limit) return {};
  return fmt::format(
      "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3.5\" fill=\"{}\" stroke=\"{}\" "
      "stroke-width=\"1.5\">"
      "<title>{}</title></circle>\n",
      x, y, series.mark == Mark::rings ? "#fff" : colour_of(series), colour_of(series),
      escaped(tooltip));
}

std::string grid(const Chart& chart, const Axis& x, const Axis& y) {
  constexpr auto faint = R"(stroke="#e4e4e4")", centred = R"(text-anchor="middle")";
  std::string svg;
  for (const double tick : x.ticks()) {
    svg += rule(x.place(tick), plot_top, x.place(tick), plot_bottom, faint);
    svg += label(x.place(tick), plot_bottom + 18, centred, fmt::format("{:g}", tick));
  }
  for (const double tick : y.ticks()) {
    svg += rule(plot_left, y.place(tick), plot_right, y.place(tick), faint);
    svg +=
        label(plot_left - 8, y.place(tick) + 4, R"(text-anchor="end")", fmt::format("{:g}", tick));
  }
  svg += label((plot_left + plot_right) / 2, plot_bottom + 38, centred, chart.x_label);
  return svg + label(-(plot_top + plot_bottom) / 2, 18,
                     R"svg(text-anchor="middle" transform="rotate(-90)")svg", chart.y_label);
}

std::string stroke_of(const Series& series) {
  return fmt::format(R"(fill="none" stroke="{}" {})", colour_of(series),
                     series.mark == Mark::limit ? R"(stroke-width="1.5" stroke-dasharray="6 4")"
                                                : R"(stroke-width="2")");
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

std::string legend_entry(const Series& series, std::size_t index) {
  const std::size_t row = index / legend_columns, column = index % legend_columns;
  const double x = plot_left + static_cast<double>(column) * legend_column;
  const double y = legend_top + static_cast<double>(row) * legend_row;
  std::string svg = label(x + 28, y + 4, "", series.name);
  if (has_line(series)) svg += rule(x, y, x + 22, y, stroke_of(series));
  return svg + dot(x + 11, y, series, series.name);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    switch (letter) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      default: safe += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;  // XML bans most
    }
  }
  return safe;
}

std::string as_svg(const Chart& chart) {
  const Axis x(coordinates(chart, &Point::x), 2, plot_left, plot_right);
  const Axis y(coordinates(chart, &Point::y), chart.logarithmic_y ? 10 : 0, plot_bottom, plot_top);
  const std::size_t legend_rows = (chart.series.size() + legend_columns - 1) / legend_columns;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
      R"(role="img" font-family="system-ui, sans-serif" font-size="14" fill="#222">)"
      "\n<title>{2}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
      picture_width, legend_top + legend_row * static_cast<double>(legend_rows),
      escaped(chart.title));
  svg += label(plot_left, 26, R"(font-size="18" font-weight="600")", chart.title);
  svg += label(plot_left, 46, R"(fill="#666")", chart.subtitle);
  svg += grid(chart, x, y);
  std::string marks;
  for (std::size_t index = 0; index < chart.series.size(); ++index) {
    const Series& series = chart.series[index];
    marks.insert(0, plotted(series, x, y));  // the first series lies on top
    svg += legend_entry(series, index);
  }
  return svg + marks + "</svg>\n";
}

}  // namespace cltile::benchmark
