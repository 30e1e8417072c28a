#include "support/chunks.hpp"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace clgauge {

std::size_t worker_count() {
  static const std::size_t workers = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  return workers;
}

void for_each_chunk(std::uint64_t total, std::size_t chunk_size,
                    const std::function<void(const Chunk&)>& work) {
  std::atomic<std::uint64_t> next = 0;
  std::mutex errors_lock;
  std::map<std::uint64_t, std::exception_ptr> errors;
  std::fenv_t arithmetic;
  std::fegetenv(&arithmetic);
  const auto take_chunks = [&](std::size_t worker) {
    std::fesetenv(&arithmetic);  // on Windows, a new thread would round long double to 53 bits
    for (std::uint64_t begin = next.fetch_add(chunk_size); begin < total;
         begin = next.fetch_add(chunk_size)) {
      try {
        work({begin, static_cast<std::size_t>(std::min<std::uint64_t>(chunk_size, total - begin)), worker});
      } catch (...) {
        const std::lock_guard lock(errors_lock);
        errors[begin] = std::current_exception();
        next = total;
      }
    }
  };

  std::vector<std::thread> helpers;
  for (std::size_t worker = 1; worker < worker_count() && worker * chunk_size < total; ++worker) {
    helpers.emplace_back(take_chunks, worker);
  }
  take_chunks(0);
  for (auto& helper : helpers) helper.join();
  if (!errors.empty()) std::rethrow_exception(errors.begin()->second);
}

}  // namespace clgauge
