#include <archive.h>
#include <archive_entry.h>

#include "tests/formats/reading.hpp"
#include "tools/formats/write.hpp"

namespace cltile::formats {
namespace {

struct Packing {
  int format;
  int filter = ARCHIVE_FILTER_NONE;
};

constexpr Packing as_gz{ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP};
constexpr Packing as_bz2{ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_BZIP2};
constexpr Packing as_xz{ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_XZ};
constexpr Packing as_zip{ARCHIVE_FORMAT_ZIP};
constexpr Packing as_tar_gz{ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP};

std::string packed(Packing packing,
                   const std::vector<std::pair<std::string, std::string>>& members) {
  std::string bytes(1 << 20, '\0');
  std::size_t size = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format(writer, packing.format);
  archive_write_add_filter(writer, packing.filter);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [name, contents] : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    // A zip file need not say in advance how large a member is.
    if (packing.format != ARCHIVE_FORMAT_ZIP)
      archive_entry_set_size(entry, static_cast<la_int64_t>(contents.size()));
    EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, contents.data(), contents.size());
    archive_entry_free(entry);
  }
  EXPECT_EQ(archive_write_free(writer), ARCHIVE_OK);
  return bytes.substr(0, size);
}

std::string filled(Format format, std::size_t side, double value) {
  std::vector<double> elements(side * side, value);
  std::string file;
  write_matrix({{Type::float64, row_major, side, side}, elements.data()}, format,
               [&](std::string_view bytes) { file += bytes; });
  return file;
}

TEST(Packed, EveryPackingGivesEveryFormat) {
  for (const Packing packing : {as_gz, as_bz2, as_xz, as_zip, as_tar_gz}) {
    for (const std::string name : {"a.csv", "a.mtx", "a.npy", "a.npz", "a.mat"}) {
      const std::string file = packed(packing, {{name, filled(output_format(name), 2, 1.5)}});
      EXPECT_EQ(load(file, "pipe").rows, Table(2, {1.5, 1.5})) << name;
    }
  }
  EXPECT_EQ(load(packed(as_gz, {{"a", "1,2\n"}}) + packed(as_gz, {{"a", "3,4\n"}})).rows,
            (Table{{1, 2}, {3, 4}}));
}

TEST(Packed, StringArraysAreNoMatrices) {
  for (const char* dtype : {"<U2", "|S8"}) {
    std::string names = filled(Format::npy, 1, 0);
    names.replace(names.find("<f8"), 3, dtype);
    const std::string file =
        packed(as_zip, {{"names.npy", names}, {"cov.npy", filled(Format::npy, 1, 2)}});
    EXPECT_EQ(load(file, "m.npz").rows, load(file, "m.npz:cov").rows);
    EXPECT_THAT(refusal(file, "m.npz:names"), testing::HasSubstr("names is a string array"));
  }
}

TEST(Packed, SeveralMembersNeedAName) {
  for (const Packing packing : {as_zip, as_tar_gz}) {
    const std::string file = packed(packing, {{"./d/bad.csv", "1,2\n3\n"},
                                              {"cov.npy", filled(Format::npy, 1, 2)},
                                              {"d/all.mat", filled(Format::mat, 1, 3)},
                                              {"odd.xyz", "4"}});
    EXPECT_EQ(
        refusal(file, "m"),
        "m: the file holds 3 matrices: d/bad.csv, cov, d/all.mat; name one, as in m:d/bad.csv");
    EXPECT_THAT(refusal(file, "m:d/bad.csv"), testing::StartsWith("m:d/bad.csv: line 2: "));
    EXPECT_EQ(load(file, "m:cov").rows, Table{{2}});
    EXPECT_EQ(load(file, "m:cov.npy").rows, Table{{2}});
    EXPECT_EQ(load(file, "m:d/all.mat:result").rows, Table{{3}});
    EXPECT_EQ(load(file, "m:odd.xyz").rows, Table{{4}});
    EXPECT_THAT(refusal(packed(packing, {{"licences.npy", ""}, {"a.csv", "3"}}), "m"),
                testing::HasSubstr("2 matrices: licences, a.csv"));
    EXPECT_EQ(load(packed(packing, {{"README.txt", "1"},
                                    {"__MACOSX/._a.csv", "2"},
                                    {"a.csv", "3"},
                                    {"paper.pdf", "4"}}))
                  .rows,
              Table{{3}});
  }
}

TEST(Packed, DamageNeverGivesOtherNumbers) {
  for (const Packing packing : {as_gz, as_bz2, as_zip, as_tar_gz}) {
    expect_damage_to_show(packed(packing, {{"a.csv", "1.25,-2.5,30.75\n4.5,0.125,6789\n"}}), "m");
  }
}

TEST(Packed, RefusesWhatExpandsPastTheLimit) {
  const ReadOptions tight{.expansion_slack = 1 << 16};
  // The faulty line is never reached: nothing is parsed while the file is under suspicion.
  const std::string blank = "1\n" + std::string(1 << 20, '\n') + "x\n" + std::string(4 << 20, '\n');
  for (const Packing packing : {as_gz, as_bz2, as_zip, as_tar_gz}) {
    EXPECT_THAT(refusal(packed(packing, {{"a.csv", blank}}), "m", tight),
                testing::HasSubstr("expands past the limit"));
  }
  for (const Packing packing : {as_zip, as_tar_gz}) {
    EXPECT_THAT(refusal(packed(packing, {{"skipped.bin", blank}, {"a.csv", "1"}}), "m", tight),
                testing::HasSubstr("expands past the limit"));
  }
  EXPECT_EQ(load(filled(Format::npz, 400, 0), "m", tight).shape.rows, 400);

  std::string nested = "1";
  for (int layer = 0; layer < 5; ++layer) nested = packed(as_gz, {{"a", nested}});
  EXPECT_THAT(refusal(nested), testing::HasSubstr("packed more than 4 times"));
}

TEST(Packed, NamesTheFormatsThatAreNotRead) {
  EXPECT_THAT(refusal(packed(as_zip, {{"sheet1.xml", "1"}}), "m.xlsx"),
              testing::HasSubstr("as CSV"));
  EXPECT_THAT(refusal(packed(as_zip, {})), testing::HasSubstr("holds no matrix"));
  EXPECT_THAT(refusal("Octave-1-L"), testing::HasSubstr("-v7"));
}

}  // namespace
}  // namespace cltile::formats
