// Prints a block of a device matrix. A block that passes the matrix's edge is refused, although
// every address in it lies inside the buffer.
#include <cltile/cltile.hpp>
#include <iostream>
#include <sstream>
#include <vector>

int main() try {
  std::vector<float> by_rows;
  for (int i = 0; i < 10; ++i) {
    for (int j = 0; j < 10; ++j) by_rows.push_back(static_cast<float>(i + j / 100.0));
  }
  const cltile::Context context;
  const cltile::Matrix<float> a(context, 10, 10, cltile::col_major);
  a.upload(by_rows, cltile::row_major);

  std::ostringstream text;
  cltile::print(context, text, a.block(5, 0, 5, 5));
  std::cout << text.str() << "\nTo paste into NumPy:\n";
  cltile::print(context, std::cout, a.block(5, 0, 2, 3), {.style = cltile::PrintStyle::numpy});
  if (!text.str().starts_with("5  5.01  5.02  5.03  5.04\n6  6.01")) return 1;

  try {
    cltile::print(context, std::cout, a.block(7, 0, 5, 5));
  } catch (const cltile::InvalidArgument& refusal) {
    std::cout << '\n' << refusal.what() << '\n';
    return 0;
  }
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
