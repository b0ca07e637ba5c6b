#include "hone/formalisms/tchecker/detail/declarations.h"

#include <algorithm>
#include <array>

#include <absl/functional/function_ref.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::tchecker {
namespace {

using Network = TimedNetwork;
using LocationKind = Network::Location::Kind;

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"system", "process", "event", "clock", "int", "location", "edge", "sync"});

/// Numbers the processes, the events, or the locations of one process.
class Numbering {
 public:
  explicit Numbering(std::string noun) : noun_(std::move(noun)) {}

  std::uint32_t declare(const Token& name) {
    const auto [entry, added] = numbers_.try_emplace(name.text, numbers_.size());
    if (!added) throw name.error(absl::StrCat(in_quotes(name.text), " is already ", noun_));
    return entry->second;
  }
  std::uint32_t find(const Token& name) const {
    const auto found = numbers_.find(name.text);
    if (found == numbers_.end())
      throw name.error(absl::StrCat(in_quotes(name.text), " has not been declared as ", noun_));
    return found->second;
  }

 private:
  std::string noun_;
  NameMap<std::uint32_t> numbers_;
};

class DeclarationReader {
 public:
  DeclarationReader(Context& ctx, Parser& parser, Network& network, Variables& variables, Labels& labels)
      : ctx_(&ctx), parser_(&parser), network_(&network), variables_(&variables), labels_(&labels) {}

  std::deque<Code> read() {
    parser_->expect("system");
    name_field();
    read_no_attributes();
    while (!parser_->at_end()) read_declaration();
    for (std::uint32_t id = 0; id < network_->processes.size(); ++id) finish_process(id);
    return std::move(code_);
  }

 private:
  void read_declaration() {
    const Token keyword = parser_->peek();
    if (keyword.text == "system") throw keyword.error("a file has only one 'system'");
    if (std::ranges::count(kKeywords, keyword.text) == 0)
      throw parser_->expected("'process', 'event', 'clock', 'int', 'location', 'edge' or 'sync'");
    parser_->take();
    if (keyword.text == "location") {
      read_location(keyword.position());
    } else if (keyword.text == "edge") {
      read_edge(keyword.position());
    } else {
      if (keyword.text == "process") read_process();
      if (keyword.text == "event") events_.declare(name_field());
      if (keyword.text == "clock") read_clocks();
      if (keyword.text == "int") read_integers();
      if (keyword.text == "sync") read_synchronisation();
      read_no_attributes();
    }
  }

  /// The words of statements, such as `end`, are reserved only there.
  Token name() {
    const Token& next = parser_->peek();
    if (std::ranges::count(kKeywords, next.text) > 0)
      throw next.error("expected a name, found the reserved word " + in_quotes(next.text));
    const bool is_word =
        next.kind == Token::Kind::Fixed && absl::ascii_isalpha(static_cast<unsigned char>(next.text[0]));
    return is_word ? parser_->take() : parser_->expect_name();
  }

  Token name_field() {
    parser_->expect(":");
    return name();
  }

  /// `complaint` is for a value outside `least` to `most`.
  std::int32_t integer_field(const char* complaint = "", std::int32_t least = INT32_MIN,
                             std::int32_t most = INT32_MAX) {
    parser_->expect(":");
    const Token start = parser_->peek();
    const bool negative = !parser_->accept("+") && parser_->accept("-");
    if (parser_->peek().kind != Token::Kind::Integer) throw parser_->expected("an integer");
    std::int32_t value = 0;
    if (!absl::SimpleAtoi((negative ? "-" : "") + std::string(parser_->take().text), &value))
      throw start.error("this integer does not fit in 32 bits");
    if (value < least || value > most) throw start.error(complaint);
    return value;
  }

  std::int32_t size_field() { return integer_field("the size must be at least 1", 1); }

  void read_process() {
    const Token name = name_field();
    processes_.declare(name);
    process_names_.push_back(name);
    locations_.emplace_back("a location of " + in_quotes(name.text));
    network_->add_process(*ctx_, std::string(name.text));
  }

  void read_clocks() {
    const std::int32_t size = size_field();
    variables_->declare_clocks(name_field(), size);
  }

  void read_integers() {
    const std::int32_t size = size_field();
    Network::Data::Cell cell;
    cell.low = integer_field();
    cell.high = integer_field("the maximum is below the minimum", cell.low);
    cell.initial = integer_field("the initial value is outside the range", cell.low, cell.high);
    variables_->declare_integers(name_field(), size, cell);
  }

  void read_location(Position origin) {
    const std::uint32_t owner = processes_.find(name_field());
    const Token name = name_field();
    Code code{owner, locations_[owner].declare(name)};
    Network::Process& process = network_->processes[owner];
    Network::Location& location =
        process.locations.emplace_back(Network::Location{std::string(name.text), origin});
    read_attributes([&](const Token& key) {
      if (key.text == "initial") {
        location.initial = true;
      } else if (key.text == "urgent" || key.text == "committed") {
        location.kind =
            std::max(location.kind, key.text == "urgent" ? LocationKind::Urgent : LocationKind::Committed);
      } else if (key.text == "labels") {
        labels_->read(*parser_, ctx_->eq(process.location, ctx_->integer(code.index)));
      } else if (key.text == "invariant") {
        code.conditions.push_back(pass_over_value());
      } else {
        throw unknown(key, "a location has 'initial', 'labels', 'invariant', 'urgent' and 'committed'");
      }
    });
    if (!code.conditions.empty()) code_.push_back(std::move(code));
  }

  void read_edge(Position origin) {
    const std::uint32_t owner = processes_.find(name_field());
    const LocationId source = locations_[owner].find(name_field());
    const LocationId target = locations_[owner].find(name_field());
    const Token event = name_field();
    std::vector<Network::Edge>& edges = network_->processes[owner].edges;
    Code code{owner, static_cast<std::uint32_t>(edges.size()), true};
    edges.push_back({source, target, events_.find(event), {}, {}, origin, std::string(event.text)});
    read_attributes([&](const Token& key) {
      if (key.text == "provided") {
        code.conditions.push_back(pass_over_value());
      } else if (key.text == "do") {
        if (code.effect) throw key.error("an edge has only one 'do'; join the statements with ';'");
        code.effect = pass_over_value();
      } else {
        throw unknown(key, "an edge has 'provided' and 'do'");
      }
    });
    if (code.effect || !code.conditions.empty()) code_.push_back(std::move(code));
  }

  void read_synchronisation() {
    absl::flat_hash_set<std::uint32_t> seen;
    auto& participants = network_->synchronisations.emplace_back().participants;
    while (participants.empty() || parser_->at(":")) {
      const Token process_name = name_field();
      const std::uint32_t process = processes_.find(process_name);
      if (!seen.insert(process).second)
        throw process_name.error(in_quotes(process_name.text) + " is already in this synchronisation");
      parser_->expect("@");
      const Network::Event event = events_.find(name());
      participants.push_back({process, event, parser_->accept("?")});
      synchronised_.emplace(process, event);
    }
  }

  static Unsupported unknown(const Token& key, const char* known) {
    return Unsupported(absl::StrCat("the attribute ", in_quotes(key.text), " (", known, ")"), key.position());
  }

  void read_attributes(absl::FunctionRef<void(const Token& key)> read_value) {
    if (!parser_->accept("{") || parser_->accept("}")) return;
    for (bool more = true; more; more = parser_->take().text == ":") {
      const Token key = name();
      parser_->expect(":");
      read_value(key);
      if (!at_end_of_value(*parser_)) throw parser_->expected("':' or '}'");
    }
  }

  void read_no_attributes() {
    read_attributes([](const Token& key) { throw unknown(key, "only locations and edges have attributes"); });
  }

  Parser pass_over_value() {
    Parser at_value = *parser_;
    while (!parser_->at_end() && !at_end_of_value(*parser_) && !parser_->at("{")) {
      // The next declaration shows that a brace is missing.
      if (std::ranges::count(kKeywords, parser_->peek().text) > 0) break;
      parser_->take();
    }
    return at_value;
  }

  void finish_process(std::uint32_t id) {
    Network::Process& process = network_->processes[id];
    if (std::ranges::none_of(process.locations, &Network::Location::initial))
      throw process_names_[id].error("the process " + in_quotes(process.name) + " has no initial location");
    for (Network::Edge& edge : process.edges) {
      if (!synchronised_.contains({id, *edge.event})) edge.event.reset();
    }
  }

  Context* ctx_;
  Parser* parser_;
  Network* network_;
  Variables* variables_;
  Labels* labels_;
  Numbering processes_{"a process"};
  Numbering events_{"an event"};
  std::vector<Numbering> locations_;
  std::vector<Token> process_names_;
  absl::flat_hash_set<std::pair<std::uint32_t, Network::Event>> synchronised_;
  std::deque<Code> code_;
};

}  // namespace

std::deque<Code> read_declarations(Context& ctx, Parser& parser, TimedNetwork& network, Variables& variables,
                                   Labels& labels) {
  return DeclarationReader(ctx, parser, network, variables, labels).read();
}

}  // namespace hone::detail::tchecker
