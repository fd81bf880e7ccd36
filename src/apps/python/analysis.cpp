// analyze and compare. Python keeps a tally as its saved bytes, which never change and so need no
// lock while the GIL is released.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

#include "advice/suggest.hpp"
#include "analyze/survey.hpp"
#include "host/names.hpp"
#include "html/page.hpp"
#include "json/writer.hpp"
#include "python/areas.hpp"
#include "python/bytes.hpp"
#include "python/schema.hpp"
#include "terminal/csv.hpp"
#include "terminal/summary.hpp"

namespace holdform::python {

namespace nb = nanobind;

namespace {

using Paths = std::vector<std::filesystem::path>;
using NamedSchemas = std::vector<std::tuple<std::string, Schema, nb::object>>;

auto without_gil(auto work) {
  const nb::gil_scoped_release released;
  return work();
}

/// The name of a file need not be UTF-8.
nb::object lenient_str(std::string_view text) {
  return as_bytes(text).attr("decode")("utf-8", "replace");
}

analyze::Job job_of(std::vector<std::string> by, records::FieldMap fields,
                    std::string_view taxonomy, bool redact, bool strict, unsigned accept,
                    const std::optional<std::string>& dialect, std::size_t flatten, bool warns,
                    std::size_t threads) {
  if (taxonomy != "holdform" && taxonomy != "paper") {
    throw std::invalid_argument("taxonomy takes holdform or paper; not " + json::quoted(taxonomy));
  }
  if (flatten > 0 && !dialect) throw std::invalid_argument("flatten needs a dialect");
  analyze::Job job{
      .fields = std::move(fields),
      .by = std::move(by),
      .options = {.strict = strict, .accept = accept_from(accept)},
      .taxonomy = taxonomy == "paper" ? analyze::Taxonomy::paper : analyze::Taxonomy::holdform,
      .redact = redact,
      .threads = threads};
  job.options.doubts = warns ? Doubts::warn : Doubts::reject;
  if (dialect) job.target = compile::Target{host::dialect_named(*dialect), {flatten}};
  if (redact && analyze::groups_by_text(job)) {
    throw std::invalid_argument("redact cannot go with grouping by the response or the feedback");
  }
  return job;
}

logs::SchemaSet::Members members_of(const NamedSchemas& schemas, const nb::object& context) {
  logs::SchemaSet::Members members;
  for (const auto& [name, schema, judge] : schemas) {
    logs::SchemaSet::Member& member =
        members.emplace(name, logs::SchemaSet::Member{schema}).first->second;
    if (judge.is_none()) continue;
    member.make_arbiter = [owned = judge, context] {
      return std::make_unique<ClassArbiter>(owned, context);
    };
  }
  return members;
}

nb::dict sources_of(const logs::SchemaSet& schemas) {
  nb::dict sources;
  for (const auto& [name, member] : schemas.members()) {
    sources[lenient_str(name)] = lenient_str(json::to_string(member.schema.source()));
  }
  return sources;
}

/// The saved tally that `count` makes, and why the first records that it skipped were skipped.
nb::tuple run_survey(auto count, nb::handle on_verdicts) {
  std::vector<std::string> skipped;
  analyze::Observer observer{
      .skipped = [&](std::string_view message) { skipped.push_back(terminal::printable(message)); },
      .checkpoint =
          [] {
            const nb::gil_scoped_acquire held;
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
          }};
  if (!on_verdicts.is_none()) {
    observer.verdicts = [&](std::string_view lines) {
      const nb::gil_scoped_acquire held;
      on_verdicts(lenient_str(lines));
    };
  }
  const std::string saved = without_gil([&] { return count(observer).save(); });
  return nb::make_tuple(as_bytes(saved), skipped);
}

template <typename Tally>
nb::bytes merge_saved(const std::vector<nb::bytes>& tallies) {
  std::vector<std::string_view> parts;
  parts.reserve(tallies.size());
  for (const nb::bytes& tally : tallies) parts.push_back(bytes_of(tally));
  const std::string saved = without_gil([&] {
    Tally whole = Tally::load(parts.at(0));
    for (const std::string_view part : std::span(parts).subspan(1)) whole.merge(Tally::load(part));
    return whole.save();
  });
  return as_bytes(saved);
}

template <typename Tally, typename Result>
nb::class_<Result> bind_result(nb::module_& module, const char* name,
                               std::string (*render)(const Result&, terminal::SummaryOptions)) {
  nb::class_<Result> type(module, name);
  type.def("__init__",
           [](Result* self, const nb::bytes& tally) {
             const std::string_view saved = bytes_of(tally);
             new (self) Result(without_gil([&] { return Tally::load(saved).report(); }));
           })
      .def_static("merge", merge_saved<Tally>)
      .def("json", [](const Result& self) { return lenient_str(statistics::to_json(self)); })
      .def("misses", [](const Result& self) { return self.selection.misses(); })
      .def("why_none_judged",
           [](const Result& self) {
             return lenient_str(why_none_judged(self.selection, self.skips, "schema="));
           })
      .def("unmatched",
           [](const Result& self) {
             return statistics::unmatched_notes(self.scoring.value_or(statistics::Scoring()));
           })
      .def("csv", [](const Result& self) { return terminal::to_csv(self); })
      .def("text", [render](const Result& self, bool all) { return render(self, {all}); });
  return type;
}

struct SharedAnswers {
  std::shared_ptr<const accuracy::RightAnswers> all;
};

void bind_answers(nb::module_& module) {
  using accuracy::RightAnswers;
  nb::class_<SharedAnswers>(module, "RightAnswers")
      .def_static("from_file",
                  [](const std::filesystem::path& path, const records::FieldMap& fields,
                     const std::string& encoding) {
                    return SharedAnswers{std::make_shared<const RightAnswers>(
                        RightAnswers::from_file(path, fields, encoding))};
                  })
      .def_static("from_lines", [](const nb::bytes& text, const records::FieldMap& fields) {
        records::LogReader reader(records::Lines{"<expected>", 1, bytes_of(text)});
        return SharedAnswers{std::make_shared<const RightAnswers>(reader, fields)};
      });
}

void bind_job(nb::module_& module) {
  const auto any = nb::arg().none();
  nb::class_<analyze::Job>(module, "Job")
      .def(nb::new_(&job_of), any, any, any, any, any, any, any, any, any, any)
      .def("keep",
           [](analyze::Job& self, const std::string& condition) {
             self.where.push_back(statistics::Condition::parse(condition));
           })
      .def("expect",
           [](analyze::Job& self, const SharedAnswers& answers) { self.expected = answers.all; })
      .def("set_prices",
           [](analyze::Job& self, std::string_view table) { self.prices.add_table(table); })
      .def("read_files",
           [](analyze::Job& self, Paths logs, std::filesystem::path folder, std::string encoding) {
             self.encoding = std::move(encoding);
             self.logs = std::move(logs);
             self.folder = std::move(folder);
           })
      .def(
          "read_lines",
          [](analyze::Job& self, const std::filesystem::path& name, std::size_t first_line,
             const nb::bytes& text) {
            self.lines = {name.string(), first_line, bytes_of(text)};
          },
          nb::keep_alive<1, 4>())
      .def(
          "analyze",
          [](const analyze::Job& self, logs::SchemaSet& schemas, nb::handle on_verdicts) {
            const auto count = [&](auto& observer) {
              return analyze::analyze(self, schemas, observer);
            };
            return run_survey(count, on_verdicts);
          },
          any, any)
      .def("compare", [](const analyze::Job& self, logs::SchemaSet& before,
                         logs::SchemaSet& after) {
        const auto count = [&](auto& observer) { return compare(self, before, after, observer); };
        return run_survey(count, nb::none());
      });
}

void bind_logs(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const FileError& error) {
      PyErr_SetString(PyExc_OSError, terminal::printable(error.what()).c_str());
    }
  });
  module.attr("max_skips_named") = analyze::max_skips_named;
  module.def("find_logs", records::find_logs, nb::call_guard<nb::gil_scoped_release>());
  module.def("is_divisible",
             [](const std::filesystem::path& path, records::FieldMap fields, std::string encoding) {
               records::LogReader reader(path, std::move(fields), {}, std::move(encoding));
               records::Batch batch;
               return reader.next(batch) && reader.is_divisible();
             });
}

}  // namespace

void bind_analysis(nb::module_& module) {
  nb::class_<logs::SchemaSet>(module, "SchemaSet")
      .def(
          "__init__",
          [](logs::SchemaSet* self, const NamedSchemas& schemas, const nb::object& context) {
            new (self) logs::SchemaSet(members_of(schemas, context));
          },
          nb::arg(), nb::arg().none())
      .def("__init__",
           [](logs::SchemaSet* self, const std::filesystem::path& folder, bool formats,
              std::string_view draft, const Folders& ref_dirs) {
             new (self) logs::SchemaSet(folder, loader_of(formats, draft, ref_dirs));
           })
      .def("__init__",
           [](logs::SchemaSet* self, bool formats, std::string_view draft) {
             new (self) logs::SchemaSet(loader_of(formats, draft, {}).options());
           })
      .def("sources", sources_of);
  bind_answers(module);
  bind_job(module);
  bind_logs(module);
  bind_result<statistics::LogTally<statistics::ComparisonTally>>(module, "Comparison",
                                                                 terminal::render_comparison);
  bind_result<statistics::LogTally<statistics::Tally>>(module, "Report", terminal::render_summary)
      .def("html", [](const statistics::Report& self) { return lenient_str(html::render(self)); })
      .def_ro("logged_schemas", &statistics::Report::logged_schemas)
      .def("suggest",
           [](const statistics::Report& self, std::string_view name, std::string_view text) {
             return advice::suggest(name, text, self.advice).text;
           });
}

}  // namespace holdform::python
