#include "hone/checkers/cli/messenger.h"

#include "hone/checkers/cli/reading.h"
#include "hone/checkers/output/input_list.h"
#include "hone/checkers/portfolio/wire.h"

namespace hone::cli {

std::string tagged(ExitStatus status, std::string_view text) {
  return std::string(1, static_cast<char>(status)).append(text);
}

void Messenger::progress(const Report& report) const {
  send(Message::Progress, detail::pack_progress(report));
}

void Messenger::input(const std::string& path) const { send(Message::Input, input_entry(path)); }

FileObserver Messenger::observer() const {
  return [this](const std::string& path) { input(path); };
}

void Messenger::answer(ExitStatus status, const std::string& output) const {
  send(Message::Answer, tagged(status, output));
}

void Messenger::file(const std::string& path, const std::string& content) const {
  send(Message::File, path + '\0' + content);
}

void Messenger::attempt(const std::function<void()>& work,
                        const std::function<void(const Report&)>& give_up) const {
  try {
    work();
  } catch (const InputError& error) {
    send(Message::Failure, tagged(BadInput, with_format_note(error)));
  } catch (const Unsupported& unsupported) {
    give_up({.reason = unsupported.what()});
  } catch (const Interrupted& interrupted) {
    give_up({.reason = interrupted.what()});
  } catch (const std::bad_alloc&) {
    give_up({.reason = std::string(describe(Limit::Memory))});
  } catch (const std::exception& fault) {
    send(Message::Failure, tagged(InternalFault, fault.what()));
  }
}

// It is the answer unless a decided one follows.
void Findings::send(absl::FunctionRef<std::string()> output) {
  const Clock::time_point now = Clock::now();
  if (spent_ > std::chrono::milliseconds(5) + (now - start_) / 10) return;
  messenger_.send(Message::Finding, output());
  spent_ += Clock::now() - now;
}

}  // namespace hone::cli
