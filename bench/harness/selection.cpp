#include "bench/harness/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cltile/error.hpp>
#include <cmath>
#include <set>

#include "host/ops/catalogue.hpp"

namespace cltile::benchmark {
namespace {

using Words = std::vector<std::string>;

constexpr std::size_t most_random_shapes = 10000;

bool lists(const Words& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

bool allows(const Words& words, std::string_view word) {
  return words.empty() || lists(words, word);
}

void require_known(std::string_view what, const Words& words,
                   const std::set<std::string_view>& known) {
  for (const std::string& word : words) {
    if (known.contains(word)) continue;
    throw InvalidArgument(
        fmt::format("there is no {} \"{}\"; choose from {}", what, word, fmt::join(known, ", ")));
  }
}

// Only cltile_benchmarks starts the fresh processes that a cold case needs.
std::vector<Sample> offered_samples(const Operation& operation, Reach reach) {
  std::vector<Sample> samples = operation.samples();
  if (reach == Reach::quick) {
    std::erase_if(samples, [](const Sample& sample) { return sample.kind == kinds::cold; });
  }
  return samples;
}

void require_known_words(const Selection& selection) {
  std::set<std::string_view> operations, types, kind_names{kinds::random, kinds::custom};
  for (const Operation* operation : all_operations) {
    operations.insert(operation->name);
    for (const Sample& sample : offered_samples(*operation, selection.reach)) {
      kind_names.insert(sample.kind);
    }
  }
  for (const Type type : all_types) types.insert(name_of(type));
  require_known("operation", selection.operations, operations);
  require_known("type", selection.types, types);
  require_known("kind", selection.kinds, kind_names);
  require_known("layout", selection.layouts,
                {"all", "r", "c", "rrr", "rrc", "rcr", "rcc", "crr", "crc", "ccr", "ccc"});
}

Sizes parse_shape(std::string_view text) {
  Sizes sizes;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data();; ++next) {
    int size = 0;
    next = std::from_chars(next, end, size).ptr;
    if (size < 1 || (next != end && *next != 'x')) {
      throw InvalidArgument(fmt::format(
          "\"{}\" is not a shape; write sizes from 1 to 2147483647 as in 512 or 9x450x6", text));
    }
    sizes.push_back(size);
    if (next == end) return sizes;
  }
}

std::vector<Sample> chosen_samples(const Operation& operation, const Selection& selection) {
  std::vector<Sample> samples;
  for (const std::string& shape : selection.shapes) {
    Sizes sizes = parse_shape(shape);
    if (sizes.size() == 1) sizes = Sizes(operation.dimensions, sizes[0]);
    if (sizes.size() != operation.dimensions) continue;
    samples.push_back({kinds::custom, sizes, Reach::quick, selection.batch});
  }
  if (!selection.shapes.empty()) return samples;

  // A kind that is asked for by name comes whole.
  const Reach reach =
      std::max(selection.reach, selection.kinds.empty() ? Reach::quick : Reach::full);
  samples = offered_samples(operation, selection.reach);
  std::erase_if(samples, [&](const Sample& sample) { return sample.reach > reach; });
  std::mt19937_64 random(selection.seed);
  const std::size_t count = selection.random_shapes / (&operation == &gemm_operation ? 1 : 4);
  for (std::size_t drawn = 0; operation.random_sizes != nullptr && drawn < count; ++drawn) {
    samples.push_back({kinds::random, operation.random_sizes(random)});
  }
  return samples;
}

bool includes_type(const Selection& selection, const Sample& sample, Type type) {
  if (!selection.types.empty()) return lists(selection.types, name_of(type));
  if (type == Type::float32) return true;
  if (selection.reach == Reach::quick) {
    return sample.kind == kinds::square &&
           (type == Type::float64 || (type == Type::float16 && sample.every_type));
  }
  return sample.every_type || (type == Type::float64 && sample.kind != kinds::cold);
}

// All row-major first.
Words layout_mixes(const Operation& operation) {
  Words mixes;
  for (unsigned mix = 0; mix < 1U << operation.matrices; ++mix) {
    std::string& letters = mixes.emplace_back();
    for (std::size_t matrix = operation.matrices; matrix-- > 0;) letters += "rc"[mix >> matrix & 1];
  }
  return mixes;
}

// A full run cannot afford every mix for every shape. It takes the usual one and one other, which
// `turn` changes from case to case.
Words chosen_layouts(const Selection& selection, const Sample& sample, const Case& job,
                     std::size_t turn) {
  Words mixes = layout_mixes(*job.operation);
  if (lists(selection.layouts, "all")) return mixes;
  if (!selection.layouts.empty()) {
    std::erase_if(mixes, [&](const std::string& mix) { return !lists(selection.layouts, mix); });
    return mixes;
  }
  const std::string usual = sample.layouts.empty() ? mixes[0] : std::string(sample.layouts);
  if (sample.kind == kinds::random) return {mixes[turn % mixes.size()]};
  const bool is_plain = sample.kind != kinds::custom && sample.kind != kinds::tiny &&
                        sample.kind != kinds::cold && sample.batch == 1 && !is_complex(job.type) &&
                        job.type != Type::float16;
  if (selection.reach == Reach::quick || !is_plain) return {usual};
  if (sample.every_layout) return mixes;
  std::erase(mixes, usual);
  return {usual, mixes[turn % mixes.size()]};
}

void append_cases(std::vector<Case>& cases, const Operation& operation, Type type,
                  const Selection& selection) {
  // No filter changes a sample's turn, so that a narrower run repeats the same cases.
  std::size_t turn = 3 * static_cast<std::size_t>(type);
  for (const Sample& sample : chosen_samples(operation, selection)) {
    ++turn;
    if (!allows(selection.kinds, sample.kind) || !includes_type(selection, sample, type)) continue;
    Case job{&operation,   std::string(sample.kind), type, sample.sizes, {}, sample.batch,
             sample.stride};
    for (const std::string& layouts : chosen_layouts(selection, sample, job, turn)) {
      job.layouts = layouts;
      cases.push_back(job);
    }
  }
}

}  // namespace

int exact_bits(Type type, std::size_t depth) {
  const int sum_bits = real_type(type) == Type::float64 ? 44 : 24;  // 44 for emulated double
  const std::size_t terms = depth * (is_complex(type) ? 2 : 1);
  return std::max(0, (sum_bits - static_cast<int>(std::bit_width(terms))) / 2);
}

std::size_t random_size(std::mt19937_64& random, double largest) {
  const double fraction = std::ldexp(static_cast<double>(random() >> 11), -53);
  return static_cast<std::size_t>(std::lround(std::pow(largest, fraction)));
}

std::vector<Case> select_cases(const Selection& selection) {
  require_known_words(selection);
  if (selection.batch == 0 || (selection.batch > 1 && selection.shapes.empty())) {
    throw InvalidArgument("a batch needs a shape, and at least one matrix");
  }
  if (selection.random_shapes > most_random_shapes) {
    throw InvalidArgument(fmt::format("at most {} random shapes can be drawn", most_random_shapes));
  }
  std::vector<Case> cases;
  for (const Operation* operation : all_operations) {
    if (!allows(selection.operations, operation->name)) continue;
    const auto library_name = operation->form_of.empty() ? operation->name : operation->form_of;
    for (const Type type : all_types) {
      if (!ops::operation_named(library_name).takes(type)) continue;
      append_cases(cases, *operation, type, selection);
    }
  }
  if (cases.empty()) {
    throw InvalidArgument("no case has all of the chosen operations, types, shapes and layouts");
  }
  return cases;
}

}  // namespace cltile::benchmark
