// Drawing a chart as SVG.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cltile::benchmark {

struct Point {
  double x = 0, y = 0;
  std::string tooltip{};
};

/// A swatch only shows a colour in the legend.
enum class Mark { line, dots, rings, limit, swatch };
enum class Shape { circle, square, triangle, diamond, wedge };

inline constexpr auto no_colour = static_cast<std::size_t>(-1);

/// One with no name is left out of the legend, and one with no points is only there.
struct Series {
  std::string name;
  Mark mark = Mark::line;
  /// A place in the palette. Limits have their own, of dashes.
  std::size_t colour = 0;
  std::vector<Point> points{};
  Shape shape = Shape::circle;
};

/// The x axis is logarithmic. The y axis starts at zero unless it is logarithmic too.
struct Chart {
  std::string title, subtitle, x_label, y_label;
  bool logarithmic_y = false;
  std::vector<Series> series{};
};

/// Text that stays text in HTML and XML.
std::string escaped(std::string_view text);

/// Works as a file and inside a page, in light and in dark mode.
std::string as_svg(const Chart& chart);

}  // namespace cltile::benchmark
