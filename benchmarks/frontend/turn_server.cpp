#include "frontend/turn_server.hpp"

#include <algorithm>
#include <iostream>

#include "frontend/entries.hpp"
#include "frontend/progress.hpp"
#include "frontend/record.hpp"
#include "measure/engine.hpp"
#include "support/whole_file.hpp"

namespace clgauge {
namespace {

class TurnServer {
 public:
  // The device needs no warm-up of its own, since the other processes keep it busy.
  TurnServer(const std::vector<Row>& rows, const Options& options)
      : rows_(rows),
        time_unit_(options.time_unit),
        engine_(rows.front().family->device(), options.budget, 0) {
    engine_.open_device();
  }

  Json answer(std::string_view command) {
    if (command.starts_with("open ") && stage_ == Stage::closed) {
      row_ = &row_named(command.substr(command.find(' ') + 1));
      return attempt(&TurnServer::open, Stage::opened);
    }
    if (command == "warm_up" && stage_ == Stage::opened) return attempt(&TurnServer::warm_up, Stage::warm);
    if (command == "turn" && stage_ >= Stage::warm) return attempt(&TurnServer::take_turn, Stage::timed);
    if (command == "close" && stage_ == Stage::timed) return attempt(&TurnServer::close, Stage::closed);
    throw UsageError("--serve cannot '{:.200}' now: a row takes open NAME, warm_up, turn and close", command);
  }

 private:
  enum class Stage { closed, opened, warm, timed };

  Json open() {
    engine_.open(*row_);
    return {{"memory_share", engine_.memory_share()}, {"check_only", row_->variant->is_check_only}};
  }

  Json warm_up() {
    engine_.warm_up();
    return Json::object();
  }

  Json take_turn() {
    engine_.resume();
    const Turn turn = engine_.take_turn();
    const Stopping& stopping = engine_.stopping();
    return {{"ns", turn.median_ns}, {"least", stopping.has_least()}, {"enough", stopping.has_enough()}};
  }

  Json close() { return ending(engine_.close()); }

  Json attempt(Json (TurnServer::*step)(), Stage next) {
    try {
      stage_ = next;
      return (this->*step)();
    } catch (const std::exception& error) {
      stage_ = Stage::closed;
      return ending(engine_.abandon(error));
    }
  }

  [[nodiscard]] Json ending(const Outcome& outcome) const {
    return {{"entry", entry_of(*row_, outcome, {.family_index = row_ - rows_.data()}, time_unit_).fields}};
  }

  [[nodiscard]] const Row& row_named(std::string_view name) const {
    const auto found = std::ranges::find(rows_, name, &Row::name);
    if (found == rows_.end()) throw UsageError("{:.200} is no row under these flags", name);
    return *found;
  }

  const std::vector<Row>& rows_;
  std::string time_unit_;
  Engine engine_;
  const Row* row_ = nullptr;
  Stage stage_ = Stage::closed;
};

}  // namespace

void serve_turns(const std::vector<Row>& rows, const Options& options, std::FILE* replies) {
  const auto reply = [&](const Json& json) { write_now(replies, to_text(json) + "\n"); };
  TurnServer server(rows, options);
  reply(start_event(rows.front().family->device(), record(rows, options)));
  for (std::string command; std::getline(std::cin, command) && command != "exit";)
    reply(server.answer(command));
}

}  // namespace clgauge
