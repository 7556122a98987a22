// A queue for the simulator's inner loops. Boost's circular_buffer has a fixed capacity, and std::deque allocates
// as it goes round.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace cubesim {

template <typename Value>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return head_ == tail_; }
  [[nodiscard]] std::size_t size() const { return tail_ - head_; }
  Value& operator[](std::size_t position) { return slots_[(head_ + position) & mask_]; }
  const Value& operator[](std::size_t position) const { return slots_[(head_ + position) & mask_]; }
  Value& front() { return (*this)[0]; }
  [[nodiscard]] const Value& front() const { return (*this)[0]; }

  void push(const Value& value) { append() = value; }
  // The new last slot, which still holds an old value.
  Value& append() {
    if (size() == capacity_) [[unlikely]] {
      grow();
    }
    return slots_[tail_++ & mask_];
  }
  // The value stays valid until the next push.
  const Value& pop() { return slots_[head_++ & mask_]; }

  template <typename Visitor>
  void for_each(const Visitor& visit) {
    for (std::size_t i = 0; i < size(); ++i) visit((*this)[i]);
  }

 private:
  [[gnu::noinline]] void grow() {
    std::vector<Value> larger(std::max<std::size_t>(2, 2 * capacity_));
    for (std::size_t i = 0; i < size(); ++i) larger[i] = (*this)[i];
    tail_ -= std::exchange(head_, 0);
    slots_ = std::move(larger);
    capacity_ = slots_.size();
    mask_ = capacity_ - 1;
  }

  std::vector<Value> slots_;
  std::size_t capacity_ = 0;  // A power of two.
  std::size_t mask_ = 0;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
};

}  // namespace cubesim
