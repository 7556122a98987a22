#include "models/operators/source/build/cache.h"

#include <algorithm>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "models/base/errors.h"
#include "models/input/spelling.h"

extern "C" const char cubesim_ascendc_kit[];  // ascendc/CMakeLists.txt makes it, and has its format.

namespace cubesim::ascendc {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kProgramsKept = 256;

[[noreturn]] void refuse_cache(const std::error_code& error) {
  throw InputError({cache_folder()}, "", "cannot write the cache of compiled programs: " + lower_case(error.message()),
                   "Set CUBESIM_CACHE_DIR to a folder of your own");
}

std::string digest_of(std::string_view bytes) {
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::oid())(bytes.data(), bytes.size()));
}

// Returns the bytes of the whole kit.
template <typename Visit>
std::string_view for_each_kit_file(Visit visit) {
  const char* next = cubesim_ascendc_kit;
  while (*next != 0) {
    const std::string_view name = next;
    std::uint64_t size = 0;
    std::memcpy(&size, name.end() + 1, sizeof size);
    const std::string_view bytes(name.end() + 1 + sizeof size, size);
    visit(name, bytes);
    next = bytes.end();
  }
  return {cubesim_ascendc_kit, next};
}

// Scratch folders outlive a run that is killed.
void prune_cache() {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> programs;
  const auto abandoned = fs::file_time_type::clock::now() - std::chrono::hours(48);
  for (fs::directory_iterator entry(cache_folder(), ignored), end; entry != end; entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    const fs::file_time_type used = entry->last_write_time(ignored);
    if (name.starts_with("cubesim-program-")) programs.emplace_back(used, entry->path());
    if (name.starts_with("cubesim-scratch-") && used < abandoned) fs::remove_all(entry->path(), ignored);
  }
  std::ranges::sort(programs, std::greater());
  for (std::size_t index = kProgramsKept; index < programs.size(); ++index) fs::remove(programs[index].second, ignored);
}

}  // namespace

fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"CUBESIM_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "cubesim"}, {"HOME", ".cache/cubesim"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != 0)
      return (fs::absolute(value) / below).lexically_normal();
  }
  throw InputError({}, "source", "there is no home folder for compiled programs",
                   "Set CUBESIM_CACHE_DIR to a folder of your own");
}

Scratch::Scratch() {
  std::error_code error;
  fs::create_directories(cache_folder(), error);
  std::string name = cache_folder() / "cubesim-scratch-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) refuse_cache(error ? error : std::error_code(errno, std::generic_category()));
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void Scratch::write(const fs::path& name, std::string_view bytes) const {
  std::error_code ignored;
  fs::create_directories((path_ / name).parent_path(), ignored);
  if (!(std::ofstream(path_ / name, std::ios::binary) << bytes << std::flush))
    refuse_cache({errno, std::generic_category()});
}

// Of several runs that unpack it at once, the first to rename its folder wins.
fs::path kit_folder() {
  static const std::string kName = "cubesim-kit-" + digest_of(for_each_kit_file([](auto /*name*/, auto /*bytes*/) {}));
  fs::path folder = cache_folder() / kName;
  std::error_code ignored;
  if (fs::exists(folder, ignored)) return folder;
  const Scratch scratch;
  for_each_kit_file([&](std::string_view name, std::string_view bytes) { scratch.write(name, bytes); });
  fs::rename(scratch.path(), folder, ignored);
  return folder;
}

fs::path cached_program(std::string_view made_from) {
  fs::path path = cache_folder() / ("cubesim-program-" + digest_of(made_from));
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return path;
}

void keep_program(const fs::path& built, const fs::path& cached) {
  std::error_code error;
  fs::rename(built, cached, error);
  if (error) refuse_cache(error);
  prune_cache();
}

}  // namespace cubesim::ascendc
