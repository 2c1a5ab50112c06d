// The shapes of a subcommand's operands, and the matrix that receives its result.
#pragma once

#include <cltile/matrix.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace cltile::command {

/// For messages: "a.csv is 9×6".
std::string describe_operand(const std::string& name, const View& matrix);

/// Throws UsageError.
void require_square(const char* subcommand, const std::string& name, const View& matrix);

/// The size of the batch that an operation on these operands gives. Throws UsageError if they
/// disagree; a single matrix is shared by a whole batch.
std::size_t common_batch(const std::vector<AnyMatrix>& operands);

/// A matrix that is about to be written for the first time, as cheaply as the system allows.
AnyMatrix new_matrix(const Context& context, Type type, std::size_t rows, std::size_t cols,
                     Layout layout, std::size_t batch);

/// The output of an operation on `files`. If `addend` names a file, that is the last of them and
/// gives the output its values; otherwise it holds no particular ones.
AnyMatrix result_for(const std::vector<AnyMatrix>& files, const std::string& addend,
                     std::size_t rows, std::size_t cols);

}  // namespace cltile::command
