#include "models/operators/source/record/listener.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cstring>

#include "models/input/text.h"
#include "models/operators/source/build/diagnostics.h"
#include "models/operators/source/record/decoding.h"
#include "models/operators/source/record/host_tiler.h"

namespace cubesim::ascendc {
namespace {

using wire::Kind;
using wire::Tag;

constexpr std::int64_t kCallsWorthANewOne = 16;  // In memory.
constexpr std::size_t kMostWarnings = 20;

struct EndOfRecord : std::exception {};

template <typename Element>
void hash_bytes(std::size_t& seed, const Element& elements) {
  const std::string_view bytes(reinterpret_cast<const char*>(elements.data()),
                               elements.size() * sizeof elements.front());
  boost::hash_combine(seed, std::hash<std::string_view>()(bytes));
}

std::string heading_of(const Location& place) {
  return place.line > 0 ? fmt::format("{}:{}: ", place.file, place.line) : place.file + ": ";
}

}  // namespace

const char* Listener::take(std::size_t size) {
  while (end_ - begin_ < size) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    const std::size_t more = program_.read(std::span(buffer_).subspan(end_));
    if (more == 0) throw EndOfRecord();
    end_ += more;
  }
  return buffer_.data() + std::exchange(begin_, begin_ + size);
}

template <typename Message>
Message Listener::take() {
  Message message;
  std::memcpy(static_cast<void*>(&message), take(sizeof message), sizeof message);
  return message;
}

const std::string& Listener::text(wire::TextId id) const { return texts_[decoded<std::size_t>(id, texts_.size())]; }

int Listener::line_of(const wire::Header& header) {
  return lines_.line_at(text(header.file), header.line, header.is_implicit != 0);
}

Location Listener::place_of(const wire::Header& header) { return lines_.source()->place_of(line_of(header)); }

void Listener::count(const wire::Header& header, std::int64_t calls) {
  if ((calls_left_ -= calls) < 0)
    refuse_over_limit(Limit::kSourceCalls, place_of(header), "", "the program is still making calls here");
}

void Listener::report(const wire::Header& header, const wire::Problem& problem) {
  using Severity = wire::Problem::Severity;
  const Location place = place_of(header);
  const std::string what = printable(text(problem.text));
  if (problem.severity == Severity::kRefusal)
    throw InputError(place, "", what + " is not modelled", kNotModelledRemedy);
  if (problem.severity == Severity::kFault) throw KernelFault(heading_of(place) + what + ".");
  if (problem.severity == Severity::kLastSeen) {
    heard_.last_call = place;
  } else {
    warn(heading_of(place) + what + ".");
  }
}

void Listener::warn(const std::string& warning) {
  if (heard_.warnings.size() < kMostWarnings) heard_.warnings.push_back(warning);
}

Kind Listener::kind_for(wire::Trial trial) const {
  if (of_aics_ != nullptr) {
    expect_sound(heard_.order.size() < of_aics_->order.size());
    const wire::Trial& on_aic = of_aics_->trials[of_aics_->order[heard_.order.size()]];
    if (trial.declared == Kind::kUnknown) trial.declared = on_aic.declared;
    trial.has_cube_work = on_aic.has_cube_work;
  }
  if (trial.declared != Kind::kUnknown) return decoded<Kind>(trial.declared, 5);
  if (trial.has_cube_work == 0) return Kind::kVector;
  return trial.has_vector_work != 0 || facts_.records_aivs == 0 ? Kind::kMixed : Kind::kCube;
}

void Listener::begin_launch(const wire::Header& header, const wire::Launch& launch) {
  const Kind kind = kind_for(trial_ = launch.trial);
  if (kind == Kind::kMixed && chip_.aivs < 2 * chip_.aics)
    throw InputError(place_of(header), "", chip_.name + " has one AIV for each AIC", "Make the kernel __mix__(1, 1)");
  count(header, launch.blocks);
  draft_ = {{.name = repaired_utf8(text(launch.name)), .kind = kind}};
  draft_.launch.blocks.resize(decoded<std::size_t>(launch.blocks - 1, 1 << 16) + 1);
  stream_ = nullptr;
  known_.clear();
  messages_.clear();
  heard_.is_in_a_launch = true;
  program_.hurry(false);
  program_.write(&kind, sizeof kind);
}

void Listener::end_launch() {
  expect_sound(std::exchange(heard_.is_in_a_launch, false));
  std::size_t hash = 0;
  hash_bytes(hash, draft_.launch.name);
  for (const std::string& message : messages_) hash_bytes(hash, message);
  for (const BlockStreams& block : draft_.launch.blocks) {
    for (const Stream& stream : block.streams) {
      hash_bytes(hash, stream.calls);
      hash_bytes(hash, stream.offsets);
    }
  }
  const auto [known, is_new] = draft_by_hash_.try_emplace(hash, heard_.drafts.size());
  if (is_new) {
    heard_.drafts.push_back(std::exchange(draft_, {}));
    heard_.trials.push_back(trial_);
  }
  stream_ = nullptr;
  heard_.order.push_back(draft_by_launch_message_.emplace_back(known->second));
}

template <typename Message, typename Decode>
const Listener::Known& Listener::add_call(const wire::Header& header, const Message& message, Decode decode) {
  expect_sound(stream_ != nullptr);
  std::array<char, sizeof header + sizeof message> bytes{};
  std::memcpy(bytes.data(), &header, sizeof header);
  std::memcpy(bytes.data() + sizeof header, &message, sizeof message);
  auto entry = known_.find({bytes.data(), bytes.size()});
  if (entry == known_.end()) {
    count(header, kCallsWorthANewOne);
    Known added{static_cast<CallId>(draft_.launch.calls.size())};
    draft_.launch.calls.push_back({line_of(header), decode(added)});
    entry = known_.emplace(messages_.emplace_back(bytes.data(), bytes.size()), added).first;
  }
  count(header, 1);
  stream_->calls.push_back(entry->second.id);
  return entry->second;
}

Allocation& Listener::note_use(const wire::Address& address, Bytes pitch) {
  const auto allocation = std::ranges::find(draft_.allocations, address.allocation, &Allocation::number);
  expect_sound(allocation != draft_.allocations.end());
  const TensorUse first{dtype_of(static_cast<wire::Type>(address.type))};
  TensorUse& use =
      draft_.uses.try_emplace(TensorKey{address.allocation, address.bypasses_l2 != 0}.number(), first).first->second;
  if (use.pitch == 0_B) use.pitch = pitch;
  return *allocation;
}

void Listener::add_transfer(const wire::Header& header, wire::Transfer transfer) {
  const Bytes offset{std::exchange(transfer.gm.offset, 0)};
  const auto reach = [&] { return Bytes{(transfer.rows - 1) * transfer.stride + transfer.row_bytes}; };
  const Known& call = add_call(header, transfer, [&](Known& added) {
    added.room =
        usable_size(note_use(transfer.gm, {transfer.stride > transfer.row_bytes ? transfer.stride : 0})) - reach();
    return instruction_of(transfer, TensorKey{transfer.gm.allocation, transfer.gm.bypasses_l2 != 0}.number());
  });
  stream_->offsets.push_back(offset);
  if (offset <= call.room) return;
  Allocation& allocation = note_use(transfer.gm, {});
  const std::string problem =
      fmt::format("{}out of bounds: this {} bytes {} to {} of {}, which has {} B.", heading_of(place_of(header)),
                  transfer.to_gm != 0 ? "writes" : "reads", offset.count, (offset + reach()).count - 1,
                  allocation.name.empty() ? "an allocation" : allocation.name, allocation.size.count);
  // A last tile that is copied whole gets by on the chip, whose pages are large. Even the vendor's examples do it.
  constexpr Bytes kLongestOverrun = 64_KiB;
  if (offset >= allocation.size || offset + reach() > allocation.size + kLongestOverrun) throw KernelFault(problem);
  if (allocation.reach == 0_B) warn(problem);
  allocation.reach = std::max(allocation.reach, Bytes{round_up((offset + reach()).count, 512)});
}

void Listener::add_product(const wire::Header& header, const Product& product) {
  add_call(header, product, [&](Known& /*added*/) {
    const wire::MatmulSetup& setup = product.setup;
    for (const auto& [matrix, form] : {std::pair{product.a, setup.a},
                                       {product.b, setup.b},
                                       {product.c, setup.c},
                                       {product.bias, setup.bias},
                                       {product.scales, {}}}) {
      const Width width = width_of(dtype_of(form.type));
      if (matrix.gm.allocation >= 0)
        note_use(matrix.gm, form.is_nz != 0 ? 32_B * round_up(matrix.pitch, kFractalRows) : width * matrix.pitch);
    }
    span_of(product.local);
    return std::make_shared<const Product>(product);
  });
}

void Listener::dispatch(const wire::Header& header) {
  const auto add_instruction = [&](const auto& message) {
    add_call(header, message, [&](Known& /*added*/) { return instruction_of(message); });
  };
  const auto add_as_it_is = [&](const auto& message) {
    add_call(header, message, [&](Known& /*added*/) { return message; });
  };
  switch (header.tag) {
    case Tag::kText: {
      const auto length = decoded<std::size_t>(take<wire::Text>().length, buffer_.size());
      texts_.emplace_back(take(length), length);
      return count(header, kCallsWorthANewOne);
    }
    case Tag::kProblem:
      return report(header, take<wire::Problem>());
    case Tag::kTilingQuestion: {
      const wire::Tiling answer = host_tiling(take<wire::TilingQuestion>(), chip_);
      return program_.write(&answer, sizeof answer);
    }
    case Tag::kLaunch:
      return begin_launch(header, take<wire::Launch>());
    case Tag::kRepeat:
      program_.hurry(false);
      heard_.order.push_back(
          draft_by_launch_message_[decoded<std::size_t>(take<wire::Repeat>().launch, draft_by_launch_message_.size())]);
      return count(header, kCallsWorthANewOne);
    case Tag::kAllocation: {
      const auto [number, name, size] = take<wire::Allocation>();
      return draft_.allocations.push_back({number, text(name), {size}});
    }
    case Tag::kBlock: {
      const auto [block, lane] = take<wire::Block>();
      std::vector<BlockStreams>& blocks = draft_.launch.blocks;
      stream_ = &blocks[decoded<std::size_t>(block, blocks.size())][decoded<int>(lane + 1, 3) - 1];
      return;
    }
    case Tag::kLaunchEnd:
      take<wire::LaunchEnd>();
      return end_launch();
    case Tag::kReadBack:
      take<wire::ReadBack>();
      return program_.hurry(!heard_.order.empty());
    case Tag::kTransfer:
      return add_transfer(header, take<wire::Transfer>());
    case Tag::kMove:
      return add_instruction(take<wire::Move>());
    case Tag::kMmad:
      return add_instruction(take<wire::Mmad>());
    case Tag::kVector: {
      const auto vector = take<wire::Vector>();
      add_call(header, vector, [&](Known& /*added*/) { return instruction_of(vector, text(vector.function)); });
      return;
    }
    case Tag::kFlag:
      return add_instruction(take<wire::Flag>());
    case Tag::kBarrier:
      return add_instruction(take<wire::Barrier>());
    case Tag::kCrossCoreFlag:
      return add_instruction(take<wire::CrossCoreFlag>());
    case Tag::kMeeting:
      return add_as_it_is(take<wire::Meeting>());
    case Tag::kMutex:
      return add_as_it_is(take<wire::Mutex>());
    case Tag::kL0Flags:
      return add_as_it_is(take<wire::L0Flags>());
    case Tag::kControl:
      return add_as_it_is(take<wire::Control>());
    case Tag::kScalarAccesses:
      return add_as_it_is(take<wire::ScalarAccesses>());
    case Tag::kProduct:
      return add_product(header, take<Product>());
  }
  throw GarbledRecord();
}

Heard Listener::listen() && {
  program_.write(&facts_, sizeof facts_);
  wire::Header last{};
  try {
    while (true) {
      const auto header = take<wire::Header>();
      dispatch(header);
      if (header.tag >= Tag::kTransfer) last = header;
    }
  } catch (const GarbledRecord&) {
    if (!program_.was_stopped()) throw;  // The signal may have come in the middle of a message.
  } catch (const EndOfRecord&) {
  }
  if (heard_.last_call.file.empty()) heard_.last_call = place_of(heard_.is_in_a_launch ? last : wire::Header{});
  return std::move(heard_);
}

}  // namespace cubesim::ascendc
