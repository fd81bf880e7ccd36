#include <array>
#include <string>

#include "evidence/locate.hpp"
#include "fuzz/targets.hpp"
#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::fuzz {

void fuzz_evidence(std::string_view input) {
  const auto [first, rest] = split_first_line(input);
  // Quoting makes UTF-8 of any bytes.
  const std::string text(json::Document::parse(json::quoted(rest)).root().string());
  if (text::is_blank_text(text)) return;
  const Source source(text);
  const auto list =
      json::Document::parse("[" + json::quoted(first) + "," + json::quoted(first) + "]");
  const std::array leaves{*list.root().items().begin(), *++list.root().items().begin()};
  for (const auto& place : evidence::locate(source, list.root(), leaves)) {
    if (!place) continue;
    require(place->begin < place->end && place->end <= text.size(), "a place is in the source");
    require(!text::is_continuation(text[place->begin]) && !text::is_continuation(text[place->end]),
            "a place holds whole characters");
    const Evidence found = evidence::evidence_at(source, *place);
    require(found.end - found.start == text::count_code_points(found.text),
            "offsets count code points");
    require((found.match == holdform::Match::exact) == (found.text == leaves[0].string()),
            "a match is called exact if and only if it is");
  }
}

}  // namespace holdform::fuzz
