#include <map>
#include <mutex>

#include "automaton/format_patterns.hpp"
#include "automaton/languages.hpp"
#include "automaton/program.hpp"

namespace holdform::automaton {
namespace {

Language of_format_pattern(const FormatPattern& format_pattern, Fit fit) {
  Effort effort(unlimited);
  const regex::Node root = regex::parse("^(" + format_pattern.pattern + ")$", regex::Flavour::ecma);
  const Shared automaton = Automaton::from(determinise(compile(root, {}, effort), effort));
  return {*automaton == *anything() ? anything() : automaton, format_pattern.lengths, fit};
}

const Language& of_format(const format::Format& format, Fit side) {
  static std::mutex mutex;
  static std::map<std::pair<std::string_view, Fit>, Language> built;
  const std::lock_guard lock(mutex);
  for (const Fit fit : {Fit::exact, side}) {
    if (const auto entry = built.find({format.name, fit}); entry != built.end())
      return entry->second;
  }
  const FormatPatterns patterns = patterns_of(format.name);
  const Fit fit = patterns.within.pattern.empty() ? Fit::exact : side;
  return built[{format.name, fit}] =
             of_format_pattern(fit == Fit::narrower ? patterns.within : patterns.covering, fit);
}

}  // namespace

const Language& covering(const format::Format& format) {
  return of_format(format, Fit::wider);
}

const Language& within(const format::Format& format) {
  return of_format(format, Fit::narrower);
}

}  // namespace holdform::automaton
