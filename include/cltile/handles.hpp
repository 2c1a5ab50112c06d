// OpenCL objects as arguments and results, without depending on OpenCL-CLHPP.
#pragma once

#include <cltile/c/base.h>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

namespace cltile {

/// A borrowed handle: the plain `cl_*` one, or any wrapper with a `get()`, such as CLHPP's.
template <class Raw>
class Handle {
 public:
  Handle() = default;
  Handle(Raw raw) : raw_(raw) {}
  Handle(std::nullptr_t) {}
  template <class Wrapper>
  requires requires(const Wrapper& wrapper) {
    { wrapper.get() } -> std::convertible_to<Raw>;
  }
  Handle(const Wrapper& wrapper) : raw_(wrapper.get()) {}

  Raw get() const { return raw_; }

 private:
  Raw raw_ = nullptr;
};

/// Owns a reference to the event that completes when a call's work has.
class CLTILE_API Event {
 public:
  Event() = default;
  /// Takes over a reference that the caller holds.
  explicit Event(cl_event adopted) : event_(adopted) {}
  Event(const Event& other);
  Event(Event&& other) noexcept : event_(other.release()) {}
  Event& operator=(Event other) noexcept {
    std::swap(event_, other.event_);
    return *this;
  }
  ~Event();

  void wait() const;
  cl_event get() const { return event_; }
  /// Hands the reference to the caller.
  cl_event release() noexcept { return std::exchange(event_, nullptr); }

 private:
  cl_event event_ = nullptr;
};

/// The events that a call waits for: one, a braced list or a range. They are borrowed.
class WaitList {
 public:
  WaitList() = default;
  WaitList(std::initializer_list<Handle<cl_event>> events) { append(events); }
  template <std::convertible_to<Handle<cl_event>> One>
  WaitList(const One& event) : events_{Handle<cl_event>(event).get()} {}
  template <std::ranges::input_range Range>
  requires std::convertible_to<std::ranges::range_reference_t<Range>, Handle<cl_event>> WaitList(
      const Range& events) {
    append(events);
  }

  std::span<const cl_event> events() const { return events_; }

 private:
  template <class Range>
  void append(const Range& events) {
    for (const Handle<cl_event> event : events) events_.push_back(event.get());
  }

  std::vector<cl_event> events_;
};

}  // namespace cltile
