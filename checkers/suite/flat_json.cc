#include "hone/checkers/suite/flat_json.h"

#include <utility>

#include <nlohmann/json.hpp>

namespace hone::cli::suite {
namespace {

class MemberReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit MemberReader(const std::function<void(std::string_view, Scalar)>& take) : take_(take) {}

  bool null() override { return hand_over({}); }
  bool boolean(bool value) override { return hand_over(value); }
  bool number_integer(number_integer_t value) override { return hand_over(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return hand_over(static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return hand_over(value); }
  bool string(string_t& value) override { return hand_over(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override {
    if (skipped_depth_ == 0) name_.replace(prefixes_.back(), std::string::npos, name);
    return true;
  }
  bool start_object(std::size_t /*size*/) override {
    if (is_in_list_) return ++skipped_depth_ > 0;
    if (!prefixes_.empty()) name_ += '.';
    prefixes_.push_back(name_.size());
    return true;
  }
  bool end_object() override {
    if (is_in_list_) return skipped_depth_-- > 0;
    prefixes_.pop_back();
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    if (std::exchange(is_in_list_, true)) ++skipped_depth_;
    return !prefixes_.empty();
  }
  bool end_array() override {
    is_in_list_ = skipped_depth_ > 0;
    if (is_in_list_) --skipped_depth_;
    return true;
  }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  bool hand_over(Scalar value) {
    if (!prefixes_.empty() && skipped_depth_ == 0) take_(name_, std::move(value));
    return !prefixes_.empty();
  }

  const std::function<void(std::string_view, Scalar)>& take_;
  std::string name_;
  std::vector<std::size_t> prefixes_;  ///< For each open object, the length of its name.
  std::size_t skipped_depth_ = 0;
  bool is_in_list_ = false;
};

}  // namespace

bool read_members(std::string_view text, const std::function<void(std::string_view, Scalar)>& take) {
  MemberReader reader(take);
  return nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &reader);
}

}  // namespace hone::cli::suite
