// Paths and the environment, on Windows. The narrow functions would use the application's code
// page.
#include <windows.h>
// These need windows.h first.
#include <aclapi.h>
#include <sddl.h>

#include <cltile/error.hpp>
#include <memory>
#include <system_error>

#include "host/runtime/paths.hpp"
#include "host/runtime/text.hpp"

namespace cltile::runtime {
namespace {

using LocalBlock = std::unique_ptr<void, decltype(&LocalFree)>;

class CurrentUser {
 public:
  CurrentUser() {
    HANDLE token = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return;
    DWORD size = 0;
    GetTokenInformation(token, TokenUser, &record_, sizeof record_, &size);
    CloseHandle(token);
  }
  CurrentUser(const CurrentUser&) = delete;
  CurrentUser& operator=(const CurrentUser&) = delete;

  /// Null if it is unknown.
  PSID id() const { return record_.user.User.Sid; }

 private:
  struct {
    TOKEN_USER user;
    BYTE id[SECURITY_MAX_SID_SIZE];
  } record_{};
};

// The system and administrators can change any file, as root can.
bool is_trusted(PSID account, const CurrentUser& user) {
  if (account == nullptr || user.id() == nullptr) return false;
  for (const auto kind : {WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid,
                          WinCreatorOwnerRightsSid}) {
    if (IsWellKnownSid(account, kind)) return true;
  }
  return EqualSid(account, user.id());
}

bool lets_a_stranger_write(ACL& access_list, const CurrentUser& user) {
  constexpr ACCESS_MASK writing = GENERIC_ALL | GENERIC_WRITE | FILE_ADD_FILE |
                                  FILE_ADD_SUBDIRECTORY | FILE_DELETE_CHILD | DELETE | WRITE_DAC |
                                  WRITE_OWNER;
  for (DWORD index = 0; index < access_list.AceCount; ++index) {
    void* found = nullptr;
    if (!GetAce(&access_list, index, &found)) return true;
    auto& entry = *static_cast<ACCESS_ALLOWED_ACE*>(found);
    if (entry.Header.AceType == ACCESS_DENIED_ACE_TYPE || (entry.Mask & writing) == 0) continue;
    if (entry.Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(&entry.SidStart, user)) {
      return true;
    }
  }
  return false;
}

}  // namespace

// Not the C runtime's copy, because the application may use another runtime.
std::string environment(const char* name) {
  constexpr DWORD longest = 32768;
  std::wstring value(longest, L'\0');
  value.resize(GetEnvironmentVariableW(path_of(name).c_str(), value.data(), longest) % longest);
  const auto length = static_cast<int>(value.size());
  std::string text(3 * value.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, value.data(), length, text.data(), 3 * length,
                                  nullptr, nullptr));
  return text;
}

std::filesystem::path path_of(std::string_view text) try {
  return std::u8string(text.begin(), text.end());
} catch (const std::system_error&) {
  throw InvalidArgument("the path " + std::string(text) + " is not UTF-8");
}

void make_private_folder(const std::filesystem::path& folder) {
  const CurrentUser user;
  wchar_t* id = nullptr;
  if (user.id() == nullptr || !ConvertSidToStringSidW(user.id(), &id)) return;
  const LocalBlock id_block(id, LocalFree);
  // Nothing is inherited. This user and the system have all rights, here and in all below.
  const std::wstring rules = L"D:P(A;OICI;FA;;;" + std::wstring(id) + L")(A;OICI;FA;;;SY)";
  SECURITY_ATTRIBUTES attributes{sizeof attributes, nullptr, FALSE};
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(
          rules.c_str(), SDDL_REVISION_1, &attributes.lpSecurityDescriptor, nullptr)) {
    return;
  }
  const LocalBlock descriptor(attributes.lpSecurityDescriptor, LocalFree);
  // By its text, because MinGW's paths do not keep a \\server\share together.
  const std::wstring text = std::filesystem::path(folder).make_preferred();
  for (std::size_t end = 0; end != text.npos;) {
    end = text.find(L'\\', end + 1);
    CreateDirectoryW(text.substr(0, end).c_str(), &attributes);
  }
}

bool is_ours_alone(const std::filesystem::path& folder) {
  const DWORD kind = GetFileAttributesW(folder.c_str()) &
                     (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);
  PSID owner = nullptr;
  ACL* access_list = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (kind != FILE_ATTRIBUTE_DIRECTORY ||
      GetNamedSecurityInfoW(folder.c_str(), SE_FILE_OBJECT,
                            OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, nullptr,
                            &access_list, nullptr, &descriptor) != ERROR_SUCCESS) {
    return false;
  }
  const LocalBlock block(descriptor, LocalFree);
  const CurrentUser user;
  // Without a list, as on FAT, everyone may do anything.
  return is_trusted(owner, user) && access_list != nullptr &&
         !lets_a_stranger_write(*access_list, user);
}

}  // namespace cltile::runtime
