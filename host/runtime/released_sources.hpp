// A bundle of format 1 has one digest of all kernel files together. This table gives each of its
// programs a digest of its own source, so that those which have not changed can still be used.
#pragma once

#include <string_view>
#include <utility>

namespace cltile::runtime {

/// What cltile 0.1.0, the only release with that format, wrote into every bundle.
inline constexpr std::string_view first_release_digest = "11d04eba9ed4631acfeb0e0f6297c180";

/// The `source_digest` that each kernel file had then. These never change.
inline constexpr std::pair<std::string_view, std::string_view> first_release_sources[] = {
    {"copy/copy.cl", "1e3bf886429328cce7eb7e8343ac1027"},
    {"copy/fill.cl", "d800664a32b7c9aac0ce2c571f677857"},
    {"emulated/join.cl", "cc0829dd78943a6174ba03b75e04c2a2"},
    {"emulated/split.cl", "c2f4ed052c6acd42d8ae50cd913bf4d9"},
    {"gemm/cpu.cl", "68eff60a465329e411798b097d7b5c43"},
    {"gemm/dot.cl", "9cceaae4f49199c5f03af1c3643e183c"},
    {"gemm/local.cl", "e8a5dd6f4c0d1d01d29ddab55fab6336"},
    {"gemm/local_thin.cl", "ebc62f05abb3fb43016c3400fcddd589"},
    {"gemm/small.cl", "ec0d30d390d60098a9d8135a6efbe82e"},
    {"gemm/subgroup.cl", "ea890492dd851b31976bb883d22c9c7b"},
    {"gemm/sum_parts.cl", "493c49cd0979c98c1c61f2086ce3a960"},
    {"invert/cpu_step.cl", "daed17b2ae64a8b454c945e5671a5d71"},
    {"invert/large.cl", "fd4c1acab54b37c718b8ffa2da2e4053"},
    {"invert/lift.cl", "385528730ed482433a4bbd9ef0d07dbe"},
    {"invert/panel.cl", "fd3996169732c4c7adab7e0b15ac5a8c"},
    {"invert/small.cl", "f2d11690f052c4bb2f2b86c5f1b25296"},
    {"invert/tiny.cl", "c28805949e9a95b617a499e47402159e"},
    {"probe/arithmetic.cl", "03acdce78105becbb7b24f69ba45c310"},
    {"rank1/flat.cl", "626769bbfd57d4ea2da2df81aedf2f58"},
    {"rank1/update.cl", "d3291c7a9f378a6bc30a24ac7be4db61"},
    {"refine/newton.cl", "361bfcd94a19cf3f2e0ec756bb5508d4"},
    {"refine/residual.cl", "4678e82a13531c57d57ac1eb8b8176d5"},
    {"solve/columns.cl", "44d7b68c160775f0ec2f614a26c9b474"},
    {"svd/bidiagonalise.cl", "7d3b3d9d3465f279a96d33f05e707ec2"},
    {"svd/bisect.cl", "7fec4d84f74d9a7561739b8338e75c64"},
};

}  // namespace cltile::runtime
