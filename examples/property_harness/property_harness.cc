// Checks three functions without one reference answer. One is right, one loses data, and one crashes.

#include <cstdlib>
#include <iostream>
#include <vector>

#include <hone/checkers/property/isolated.h>
#include <hone/checkers/property/property.h>

namespace hp = hone::property;

namespace {

struct Listing {
  std::vector<int> rows;
  std::size_t page_size;
};

std::ostream& operator<<(std::ostream& out, const Listing& listing) {
  out << "{{";
  for (const int& row : listing.rows) out << (&row == listing.rows.data() ? "" : ", ") << row;
  return out << "}, " << listing.page_size << "}";
}

using Pages = std::vector<std::vector<int>>;

Pages paginate(const Listing& listing) {
  Pages pages;
  for (const int row : listing.rows) {
    if (pages.empty() || pages.back().size() == listing.page_size) pages.emplace_back();
    pages.back().push_back(row);
  }
  return pages;
}

Pages paginate_full_pages(const Listing& listing) {
  Pages pages = paginate(listing);
  pages.resize(listing.rows.size() / listing.page_size);
  return pages;
}

int checked_percent(int value) {
  if (value > 100) std::abort();
  return value < 0 ? 0 : value;
}

}  // namespace

template <>
struct hp::Arbitrary<Listing> {
  static Listing make(Source& source) {
    return {source.any<std::vector<int>>(), source.between<std::size_t>(1, 10)};
  }
};

int main() {
  const auto paging = hp::contract(hp::concatenation_preserving(), hp::chunk_max_length(&Listing::page_size))
                          .over(&Listing::rows);
  const auto right = hp::check(hp::derive(paginate, paging));
  const auto lossy = hp::check(hp::derive(paginate_full_pages, paging));
  const auto crashing =
      hp::check_isolated(hp::derive(checked_percent, hp::contract(hp::range_bound(0, 100))));
  std::cout << right << '\n' << lossy << '\n' << crashing << '\n';
  return right.ok() && !lossy.ok() && !crashing.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}
