// Sequences of values that may outgrow memory. Each keeps its last block, and the rest in a temporary file.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace cubesim {

// Shared by many spools. It is made in TMPDIR when first needed, and has no name there. Throws InputError.
class SpoolFile {
 public:
  SpoolFile() = default;
  SpoolFile(const SpoolFile&) = delete;
  SpoolFile& operator=(const SpoolFile&) = delete;
  ~SpoolFile();

  std::int64_t append(std::span<const std::byte> bytes);  // Returns their offset.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;

 private:
  int descriptor_ = -1;
  std::int64_t size_ = 0;
};

class Spool {
 public:
  explicit Spool(std::shared_ptr<SpoolFile> file) : file_(std::move(file)) {}

  template <typename Value>
  void push(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    append(std::as_bytes(std::span(&value, 1)));
  }

  // Reads in any order, but fastest near the last place. The spool must not change meanwhile.
  class Reader {
   public:
    explicit Reader(const Spool& spool) : spool_(&spool) {}

    [[nodiscard]] bool at_end() const { return place_ == spool_->size(); }
    template <typename Value>
    Value next() {
      Value value;
      read(std::as_writable_bytes(std::span(&value, 1)));
      return value;
    }
    // For a spool of one type.
    template <typename Value>
    Value at(std::size_t index) {
      place_ = index * sizeof(Value);
      return next<Value>();
    }

   private:
    struct LoadedBlock {
      std::size_t index = 0;
      std::vector<std::byte> bytes;
    };

    void read(std::span<std::byte> bytes);
    const std::vector<std::byte>& block(std::size_t index);

    const Spool* spool_;
    std::size_t place_ = 0;
    std::array<LoadedBlock, 2> loaded_;  // An even and an odd one, so that going to and fro over an edge is free.
  };

 private:
  static constexpr std::size_t kBlockBytes = 16384;

  [[nodiscard]] std::size_t size() const { return offsets_.size() * kBlockBytes + tail_.size(); }
  void append(std::span<const std::byte> bytes);

  std::shared_ptr<SpoolFile> file_;
  std::vector<std::int64_t> offsets_;  // Of the full blocks in the file.
  std::vector<std::byte> tail_;
};

}  // namespace cubesim
