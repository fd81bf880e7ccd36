// The parts that the terminal reports of `analyze` and `compare` share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "statistics/report.hpp"
#include "terminal/text.hpp"

namespace holdform::terminal {

struct SummaryOptions {
  /// Whether long lists are shown whole.
  bool all = false;
  Palette palette;

  [[nodiscard]] std::size_t shown(std::size_t count, std::size_t usual) const {
    return all || count < usual ? count : usual;
  }
};

/// Printable text, broken into lines that fit the page. `lead` opens the first, and the others
/// are indented as far.
[[nodiscard]] std::string paragraph(std::string_view text, std::string_view lead = "");
/// A blank line and a title, which says so if only `shown` of `count` entries follow.
[[nodiscard]] std::string heading(std::string_view title, Palette palette, std::size_t shown = 0,
                                  std::size_t count = 0);
/// "25.0% (19-31)"
[[nodiscard]] std::string with_interval(const statistics::Rate& rate);
/// "length_bound 12, truncated 3"
[[nodiscard]] std::string listed(const std::vector<statistics::Named>& counts);
/// Says what was skipped, if anything was.
[[nodiscard]] std::string skip_note(const std::vector<statistics::Named>& skips);

inline constexpr std::string_view example_indent = "        ";
/// "FILE:LINE, id ID", in at most `width` columns.
[[nodiscard]] std::string origin_of(const statistics::Example& example, std::size_t width);

/// Each row with its first example.
[[nodiscard]] std::string field_section(std::string_view title,
                                        const std::vector<statistics::FieldRow>& rows,
                                        SummaryOptions options);

/// Names groups by the fields that tell them apart. The others would only widen every label.
class GroupLabels {
 public:
  GroupLabels(const std::vector<std::string>& by,
              const std::vector<const statistics::Group*>& groups);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] std::string of(const statistics::Group& group) const;

 private:
  std::vector<std::size_t> fields_;
  std::string title_;
};

}  // namespace holdform::terminal
