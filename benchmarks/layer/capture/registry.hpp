// What we know of each of the program's objects of one kind, for as long as the program holds it.
#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "layer/capture/refusal.hpp"

namespace clgauge::layer::capture {

// Its lock is never held across a call to the driver, which may be inside a callback of the program's.
template <class Handle, class State, auto Retain, auto Release>
class Registry {
 public:
  // Passes on the handle, which is null if the call that made it failed.
  static Handle add(Handle handle, State state = {}) {
    const std::lock_guard lock(all().mutex);
    if (handle != nullptr) all().entries[handle] = {std::move(state), 1};
    return handle;
  }

  // Calls `use(state)`, under the lock, if the handle is known.
  static void with(Handle handle, const auto& use) {
    const std::lock_guard lock(all().mutex);
    if (const auto found = all().entries.find(handle); found != all().entries.end()) use(found->second.state);
  }

  static std::optional<State> find(Handle handle) {
    std::optional<State> copy;
    with(handle, [&](const State& state) { copy = state; });
    return copy;
  }

  // Calls `use(handle)` for each, which no thread can release meanwhile.
  static void for_each(const auto& use) {
    std::vector<Handle> handles;
    {
      const std::lock_guard lock(all().mutex);
      for (auto& [handle, entry] : all().entries) {
        handles.push_back(handle);
        ++entry.borrowed;
      }
    }
    for (const Handle handle : handles) {
      use(handle);
      if (drop(handle, &Entry::borrowed) == Last::yes) (real.*Release)(handle);
    }
  }

  static void hook(Table& table) {
    table.*Retain = [](Handle handle) {
      {
        const std::lock_guard lock(all().mutex);
        if (all().entries.contains(handle)) ++all().entries[handle].references;
      }
      return (real.*Retain)(handle);
    };
    table.*Release = [](Handle handle) {
      return drop(handle, &Entry::references) == Last::but_borrowed ? CL_SUCCESS : (real.*Release)(handle);
    };
  }

 private:
  struct Entry {
    State state;
    std::size_t references = 0, borrowed = 0;
  };

  struct All {
    std::mutex mutex;
    std::unordered_map<Handle, Entry> entries;
  };

  enum class Last { no, yes, but_borrowed };

  static Last drop(Handle handle, std::size_t Entry::* count) {
    const std::lock_guard lock(all().mutex);
    const auto found = all().entries.find(handle);
    if (found == all().entries.end()) return Last::no;
    Entry& entry = found->second;
    --(entry.*count);
    if (entry.references > 0) return Last::no;
    if (entry.borrowed > 0) return Last::but_borrowed;
    all().entries.erase(found);
    return Last::yes;
  }

  // Never destroyed, since the program's threads may outlive our statics.
  static All& all() {
    static All& instance = *new All;
    return instance;
  }
};

}  // namespace clgauge::layer::capture
