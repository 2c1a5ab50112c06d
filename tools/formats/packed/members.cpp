#include "tools/formats/packed/members.hpp"

#include "tools/formats/choice.hpp"
#include "tools/formats/format.hpp"
#include "tools/formats/npy/npy_header.hpp"
#include "tools/formats/packed/unpack.hpp"
#include "tools/formats/text.hpp"

namespace cltile::formats {
namespace {

/// Hidden files include those that macOS adds to every archive.
bool could_hold_matrix(const std::string& member) {
  const std::string name = lower_case(member.substr(member.rfind('/') + 1));
  if (name.starts_with('.')) return false;
  if (name.ends_with(".npy")) return true;
  for (const char* other : {"readme", "license", "licence"}) {
    if (name.starts_with(other)) return false;
  }
  return format_of(name) || name.ends_with(".dat") || name.ends_with(".data");
}

}  // namespace

void read_archive(Input& input, std::string_view wanted, ExpansionLimit& limit,
                  const Destination& destination, const ReadMember& read) {
  take_prefix(wanted, "./");
  Choice choice(wanted, destination);
  const auto offer = [&](std::string member, const Source& contents) {
    if (member.starts_with("./")) member.erase(0, 2);
    Location location{destination.name() + ':' + printable(member)};
    std::string_view name = member;
    if (std::string_view inside = wanted; take_prefix(inside, member + ':')) {
      location.matrix = inside;
      name = wanted;
    } else if (name != wanted && name.ends_with(".npy")) {
      name.remove_suffix(4);  // the array's name in NumPy
    }
    if (name != wanted && !could_hold_matrix(member)) return choice.pass_over(name, "file");
    if (!member.ends_with(".npy")) return choice.offer(name, [&] { read(contents, location); });
    Input array(contents);
    if (declares_strings(array.start())) return choice.pass_over(name, "string array");
    choice.offer(name, [&] { read(source_of(array), location); });
  };
  try {
    visit_members(input, limit, offer);
  } catch (const ContentError&) {
    choice.rethrow_fault();  // which may be why the rest cannot be read
    throw;
  }
  choice.finish();
}

}  // namespace cltile::formats
