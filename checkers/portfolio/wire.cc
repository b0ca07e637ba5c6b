// A trace can have millions of steps, but holds no term, so it travels as its fields. Other evidence may
// hold terms that only the sender's context has, and travels as an evidence file.

#include "hone/checkers/portfolio/wire.h"

#include <tuple>

#include "hone/formalisms/evidence/evidence.h"

namespace hone::detail {
namespace {

using Derivation = HornSystem::Counterexample;

enum class Cargo : std::uint8_t { Nothing, Run, Derivation, File };
enum class Shape : std::uint8_t { Word, Digits, Array, Construction };

constexpr int kBase = 16;

template <class T, class... Types>
concept OneOf = (std::same_as<std::remove_const_t<T>, Types> || ...);

// Structured bindings, so that a new field breaks the build instead of getting lost.
auto fields(OneOf<Run::Step, Statistics> auto& item) {
  auto& [first, second] = item;
  return std::tie(first, second);
}

auto fields(OneOf<Run> auto& run) {
  auto& [initial, steps, repetitions, loop_from, communication, recurrent_set] = run;
  return std::tie(initial, steps, repetitions, loop_from, communication);
}

auto fields(OneOf<Derivation, Derivation::Step, SearchRecord> auto& item) {
  auto& [first, second, third] = item;
  return std::tie(first, second, third);
}

auto fields(OneOf<Report> auto& report) {
  auto& [verdict, evidence, form, certified, certified_by, engine, configuration, reason, unconfirmed,
         rejections, record, progress] = report;
  return std::tie(verdict, form, certified, certified_by, engine, configuration, reason, unconfirmed,
                  rejections, progress);
}

class Packer {
 public:
  std::string finish() { return std::move(bytes_); }

  template <class T>
  void put(const T& item) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&item), sizeof(T));
    } else if constexpr (std::ranges::range<T>) {
      put(item.size());
      for (const auto& element : item) put(element);
    } else {
      std::apply([&](const auto&... field) { (put(field), ...); }, fields(item));
    }
  }

  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    put(pair.first);
    put(pair.second);
  }

  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }

  void put(const Value& value) {
    if (value.is_array()) {
      put(Shape::Array);
      put(value.fill());
      put(value.entries().size());
      for (const Value::Entry& entry : value.entries()) put(entry);
    } else if (!value.is_scalar()) {
      put(Shape::Construction);
      put(value.constructor());
      put(std::vector(value.fields().begin(), value.fields().end()));
    } else if (const auto word = value.number().to_int64()) {
      put(Shape::Word);
      put(*word);
    } else {
      put(Shape::Digits);
      put(value.number().to_string(kBase));
    }
  }

 private:
  std::string bytes_;
};

class Unpacker {
 public:
  /// Only arrays need a context.
  explicit Unpacker(std::string_view bytes, Context* ctx = nullptr) : rest_(bytes), ctx_(ctx) {}

  template <class T>
  T next() {
    T item{};
    get(item);
    return item;
  }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw std::logic_error("a worker's message is cut short");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  template <class T>
  void get(T& item) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      take(sizeof(T)).copy(reinterpret_cast<char*>(&item), sizeof(T));
    } else if constexpr (std::ranges::range<T>) {
      item.resize(next<std::size_t>());
      for (auto& element : item) get(element);
    } else {
      std::apply([&](auto&... field) { (get(field), ...); }, fields(item));
    }
  }

  template <class T>
  void get(std::map<std::string, T>& map) {
    for (auto left = next<std::size_t>(); left > 0; --left) get(map[next<std::string>()]);
  }

  void get(std::string& text) { text = take(next<std::size_t>()); }

  void get(Value& value) {
    switch (next<Shape>()) {
      case Shape::Word: value = next<std::int64_t>(); return;
      case Shape::Digits: value = Number::parse(next<std::string>(), kBase).value(); return;
      case Shape::Construction: {
        const auto constructor = next<std::uint32_t>();
        value = Value::constructed(constructor, next<std::vector<Value>>());
        return;
      }
      case Shape::Array: break;
    }
    // Over an infinite index sort, `store` keeps the spelling that it is given.
    const Sort verbatim = ctx_->array_sort(Sort::integer(), Sort::integer());
    value = Value::filled(next<Value>());
    for (auto left = next<std::size_t>(); left > 0; --left) {
      const auto index = next<Value>();
      value = value.store(verbatim, index, next<Value>());
    }
  }

  std::string_view rest_;
  Context* ctx_;
};

}  // namespace

std::string pack_progress(const Report& report) {
  Packer out;
  out.put(report);
  return out.finish();
}

Report unpack_progress(std::string_view bytes) { return Unpacker(bytes).next<Report>(); }

std::string pack_record(const SearchRecord& record) {
  Packer out;
  out.put(record);
  return out.finish();
}

SearchRecord unpack_record(std::string_view bytes) { return Unpacker(bytes).next<SearchRecord>(); }

std::string pack_result(const Session& session, const Query& query, const Report& report) {
  Packer out;
  out.put(report);
  out.put(session.stats);
  if (!report.evidence) {
    out.put(Cargo::Nothing);
  } else if (const auto* run = std::get_if<Run>(&*report.evidence); run != nullptr && !run->recurrent_set) {
    out.put(Cargo::Run);
    out.put(*run);
  } else if (const auto* derivation = std::get_if<Derivation>(&*report.evidence)) {
    out.put(Cargo::Derivation);
    out.put(*derivation);
  } else {
    out.put(Cargo::File);
    out.put(write_evidence(session.ctx, query.form(report.form), *report.evidence));
  }
  return out.finish();
}

Report unpack_result(Session& session, const Query& query, std::string_view bytes) {
  Unpacker in(bytes, &session.ctx);
  auto report = in.next<Report>();
  session.stats.add(in.next<Statistics>());
  try {
    switch (in.next<Cargo>()) {
      case Cargo::Nothing: break;
      case Cargo::Run: report.evidence = in.next<Run>(); break;
      case Cargo::Derivation: report.evidence = in.next<Derivation>(); break;
      case Cargo::File:
        report.evidence =
            read_evidence(session.ctx, query.form(report.form), Source("evidence", in.next<std::string>()));
        break;
    }
  } catch (const std::runtime_error& error) {
    report.unconfirmed = report.verdict;
    report.certified = false;
    report.give_up(std::string("the evidence could not be taken from its worker: ") + error.what());
  }
  return report;
}

}  // namespace hone::detail
