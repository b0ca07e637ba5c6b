#include "hone/checkers/suite/flat_json.h"

#include <nlohmann/json.hpp>

namespace hone::cli::suite {
namespace {

class MemberReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit MemberReader(const std::function<void(std::string_view, Scalar)>& take) : take_(take) {}

  bool null() override { return depth_ > 0; }
  bool boolean(bool value) override { return hand_over(value); }
  bool number_integer(number_integer_t value) override { return hand_over(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return hand_over(static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return hand_over(value); }
  bool string(string_t& value) override { return hand_over(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override {
    if (depth_ == 1) name_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) override {
    if (depth_ == 1) is_in_list_ = false;
    return ++depth_ > 0;
  }
  bool end_object() override { return depth_-- > 0; }
  bool start_array(std::size_t /*size*/) override {
    if (depth_ == 1) is_in_list_ = true;
    return depth_++ > 0;
  }
  bool end_array() override { return depth_-- > 0; }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  bool hand_over(Scalar value) {
    if (depth_ == 1 || (depth_ == 2 && is_in_list_)) take_(name_, std::move(value));
    return depth_ > 0;
  }

  const std::function<void(std::string_view, Scalar)>& take_;
  std::string name_;
  std::size_t depth_ = 0;
  bool is_in_list_ = false;
};

}  // namespace

bool read_members(std::string_view text, const std::function<void(std::string_view, Scalar)>& take) {
  MemberReader reader(take);
  return nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &reader);
}

}  // namespace hone::cli::suite
