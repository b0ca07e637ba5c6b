// What members in different processes share of their routes.

#include <iterator>
#include <sstream>

#include <absl/strings/str_join.h>
#include <unistd.h>

#include "hone/checkers/portfolio/routes.h"
#include "hone/core/liveness.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::detail {
namespace {

/// Evidence that cannot be read back costs only the time that it would have saved.
std::optional<Evidence> parsed(Context& ctx, const Form& form, std::string text) {
  try {
    return read_evidence(ctx, form, Source("board", std::move(text)));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void post(const process::Board& board, const std::string& topic, const Context& ctx, const Form& form,
          const Evidence& claim, const std::string& sender = "") {
  try {
    board.post(topic, sender + write_evidence(ctx, form, claim));
  } catch (const Unsupported&) {
    return;
  }
}

}  // namespace

std::string Routes::name_of_blocks(const Settings& settings) const {
  return absl::StrCat(place_, "/blocks ", static_cast<int>(settings.cegar.encoding));
}

std::string Routes::name_of_horn(const Settings& settings) const {
  return absl::StrCat(is_horn() ? std::to_string(place_) : name_of_blocks(settings), "/clauses ",
                      static_cast<int>(settings.simplification), settings.reverse ? " reversed" : "",
                      settings.array_cells ? " cells" : "", settings.loop_powers ? " powers" : "",
                      settings.words_as_integers ? " integers " : " ", static_cast<int>(settings.measures));
}

std::vector<Routes::Stage> Routes::stages(const EngineRow& engine, const Settings& settings) {
  const auto* given = std::get_if<Program>(&form_);
  if (std::holds_alternative<TimedNetwork>(form_) || std::holds_alternative<ConcurrentProgram>(form_) ||
      (given != nullptr && (has_accepting_edges(*given) || is_huge(*given))) ||
      (is_horn() && has_accepting_clauses(std::get<HornSystem>(form_))))
    return {};
  std::vector<Stage> list;
  const auto add_program = [&] { list.push_back({absl::StrCat(place_, "/program"), [this] { program(); }}); };
  if (engine.on_blocks || engine.on_clauses) {
    if (!is_horn()) {
      add_program();
      list.push_back(
          {name_of_blocks(settings), [this, &settings] { unguessed_blocks(settings.cegar.encoding); }});
    }
    const bool needs_horn = !engine.on_blocks || passes_horn(settings);
    if (needs_horn) list.push_back({name_of_horn(settings), [this, &settings] { unguessed_horn(settings); }});
    if (settings.guessing != Guessing::Off)
      list.push_back({name_of_guess(list.back().name, settings.guessing)});
  } else if (engine.on_program) {
    add_program();
  } else if (engine.on_system || engine.on_netlist) {
    if (given != nullptr) {
      add_program();
      list.push_back({name_of_blocks({}), [this] { unguessed_blocks(Encoding::LargeBlock); }});
    }
    list.push_back({absl::StrCat(place_, "/system"), [this] { system(); }});
    if (engine.on_system) return list;
    const std::size_t array_bits = settings.bits.array_bits;
    list.push_back(
        {absl::StrCat(place_, "/netlist ", array_bits), [this, array_bits] { netlist(array_bits, false); }});
    if (settings.bits.merges_latches)
      list.push_back({list.back().name + "/merged", [this, array_bits] { netlist(array_bits, true); }});
  }
  return list;
}

std::string Routes::name_of_guess(const std::string& system, Guessing kind) {
  return absl::StrCat(system, "/guess ", static_cast<int>(kind));
}

const HornSystem::Invariant& Routes::guessed(const HornSystem& kept, const std::string& name, Guessing kind) {
  const std::string topic = name_of_guess(name, kind);
  const bool is_shared = board_ != nullptr && on_guess_;
  if (std::size_t offset = 0; is_shared && !guesses_.contains(topic)) {
    for (std::string& text : board_->read(topic, offset)) {
      if (auto guess = parsed(ctx_, kept, std::move(text)))
        guesses_.emplace(topic, std::get<HornSystem::Invariant>(std::move(*guess)));
    }
    backend_.stats().counts["invariants.received"] += guesses_.count(topic);
  }
  if (const auto known = guesses_.find(topic); known != guesses_.end()) return known->second;
  const HornSystem::Invariant& guess =
      guesses_.emplace(topic, searches_.try_emplace(topic, backend_, kept, kind).first->second.run())
          .first->second;
  searches_.erase(topic);
  if (!is_shared) return guess;
  post(*board_, topic, ctx_, kept, guess);
  on_guess_();
  return guess;
}

// Guesses keep the predicates and the locations, so members that differ only in those understand each other.
Lemmas Routes::lemmas(const std::shared_ptr<const Form>& form, const Settings& settings) {
  if (board_ == nullptr || !settings.shares_lemmas) return {};
  const std::string topic = absl::StrCat(name_of_horn(settings), "/lemmas ", form->index());
  const std::string sender = absl::StrCat(getpid(), ".", senders_++, " ");
  const auto send = [this, form, topic, sender](const Evidence& claim) {
    post(*board_, topic, ctx_, *form, claim, sender);
    ++backend_.stats().counts["lemmas.sent"];
  };
  const auto receive = [this, form, topic, sender, offset = std::make_shared<std::size_t>()] {
    std::vector<Evidence> claims;
    for (const std::string& text : board_->read(topic, *offset)) {
      if (text.starts_with(sender)) continue;
      if (auto claim = parsed(ctx_, *form, text.substr(text.find(' ') + 1)))
        claims.push_back(std::move(*claim));
    }
    backend_.stats().counts["lemmas.received"] += claims.size();
    return claims;
  };
  return {send, receive};
}

Lemmas Routes::netlist_lemmas(const Settings& settings) {
  // On one core, proving what comes in costs as much as it saves.
  if (board_ == nullptr || !settings.shares_lemmas || settings.jobs == 1) return {};
  const std::string topic = absl::StrCat(place_, "/netlist ", settings.bits.array_bits, " ",
                                         settings.bits.merges_latches ? 1 : 0, "/lemmas");
  const std::string sender = absl::StrCat(getpid(), ".", senders_++, " ");
  Lemmas lemmas;
  lemmas.send_numbers = [this, topic, sender](const std::vector<std::uint32_t>& numbers) {
    board_->post(topic, sender + absl::StrJoin(numbers, " "));
  };
  lemmas.receive_numbers = [this, topic, sender, offset = std::make_shared<std::size_t>()] {
    std::vector<std::uint32_t> numbers;
    for (const std::string& text : board_->read(topic, *offset)) {
      if (text.starts_with(sender)) continue;
      std::istringstream in(text.substr(text.find(' ')));
      numbers.insert(numbers.end(), std::istream_iterator<std::uint32_t>(in), {});
    }
    return numbers;
  };
  return lemmas;
}

}  // namespace hone::detail
