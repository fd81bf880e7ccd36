// The `output=` of `extract_many`, which is the `--output` of the command: see batch/results.hpp.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "batch/api/state_file.hpp"
#include "batch/prompts.hpp"
#include "batch/results.hpp"
#include "exchange/judging.hpp"
#include "exchange/task.hpp"
#include "holdform/files.hpp"
#include "host/session.hpp"
#include "json/writer.hpp"
#include "provider/route_schema.hpp"
#include "python/areas.hpp"
#include "python/schema.hpp"
#include "schema/program.hpp"

namespace holdform::python {

namespace {

namespace nb = nanobind;

/// As the command makes it: the schema, and then the documents that it refers to, in sorted order.
void add_schema(batch::Digest& digest, const Schema& schema) {
  std::vector<std::string> referred;
  bool is_root = true;
  static_cast<void>(schema.program().rewritten([&](json::Value document) {
    if (!std::exchange(is_root, false)) referred.push_back(provider::without_comparisons(document));
    return json::to_string(document);
  }));
  std::sort(referred.begin(), referred.end());
  digest.add(provider::without_comparisons(schema.source()));
  for (const std::string& text : referred) digest.add(text);
}

/// The keyword of Python for a name of batch::AskedOptions, which is that of the command.
std::string as_keyword(std::string name) {
  if (name == "no-formats") return "formats=False";
  if (const std::size_t space = name.find(' '); space != std::string::npos) {
    return name.replace(space, 1, "=\"") + '"';
  }
  std::ranges::replace(name, '-', '_');
  return name + '=';
}

batch::Origin origin_of(const exchange::Plan& plan, const SchemaOptions& reading) {
  batch::Origin origin{plan.options().model, {}, batch::asked_options(plan, reading), as_keyword};
  for (const exchange::AnswerType& type : plan.answer_types())
    add_schema(origin.schema, type.schema);
  return origin;
}

/// The command adds a digest of the files that go with every prompt. Here there are none.
batch::Digest prompt_digest(const std::vector<provider::Message>& messages,
                            const std::optional<Source>& source) {
  return batch::digest_of(messages, source).add(batch::Digest().hex());
}

/// The id of a prompt is its index, as in the journal.
class ClientOutput {
 public:
  /// `plan` must outlive it.
  ClientOutput(const std::filesystem::path& path, host::SessionPlan& plan, bool formats,
               std::string_view draft)
      : path_(path),
        plan_(plan.run().plan()),
        results_(std::in_place, path, origin_of(plan_, loader_of(formats, draft, {}).options())) {}

  void expect(const std::string& id, std::string_view messages,
              const std::optional<Source>& source) {
    const auto parsed = provider::parse_messages(json::Document::parse(messages).root());
    const batch::Digest digest = prompt_digest(parsed, source);
    if (results_.value().expect(id, digest)) entries_[id].prompt = digest;
  }

  /// `journal` may be None. Returns how many lines a power cut had damaged.
  std::size_t resume(nb::object journal) try {
    journal_ = std::move(journal);
    results_.value().resume(nb::cast<const batch::Journal*>(journal_));
    batch::api::require_nothing_sent(path_, results_.value());
    if (results_.value().tally().resumed > 0) read_stored_lines();
    return results_.value().tally().damaged_lines;
  } catch (const FileError& fault) {
    throw std::invalid_argument(fault.what());
  }

  /// The line of an earlier run, given once.
  std::optional<std::string> take_stored(const std::string& id) {
    const auto found = entries_.find(id);
    return found == entries_.end() ? std::nullopt : std::exchange(found->second.line, {});
  }

  std::vector<std::string> take_earlier_lines(const std::string& id) {
    return results_.value().take_earlier_lines(id);
  }

  /// The member for a line of the journal. The journal's line is written before the result is, so
  /// it holds no `output_line`, and says only that nothing is left to go on with.
  [[nodiscard]] std::string asked(const std::string& id, bool has_ended) const {
    std::string member = results_.value().asked(id);
    if (has_ended) member.insert(member.size() - 1, R"(,"ended":true)");
    return member;
  }

  /// As `judge_text`, of the value in a stored line. That is what the class was given at first, so
  /// no recovery is made, and a validator's change is made once.
  [[nodiscard]] nb::tuple rebuild(std::string_view line, const nb::tuple& judges,
                                  nb::handle context) const {
    const auto result = json::Document::parse(line);
    const Span value = result.root().find("value").value_or(json::Value()).span();
    const std::string_view tool = result.root().find("tool").value_or(json::Value()).string();
    const exchange::Stage& stage = plan_.models().front().stages.front();
    const std::size_t type = exchange::expected_of(stage).index_of(tool).value_or(0);
    const diagnosis::Options& judging = plan_.options().judging;
    return judge_text(
        plan_.answer_types()[type].schema, line.substr(value.begin, value.end - value.begin),
        {.strict = true, .rules_when_strict = !judging.strict}, judges[type], context, false);
  }

  /// Before anything is sent. Throws if the task is not about the prompt that was expected.
  void require_expected(const exchange::Task& task) const {
    const exchange::Prompt& prompt = task.prompt();
    const auto found = entries_.find(prompt.id);
    if (found == entries_.end() ||
        found->second.prompt != prompt_digest(prompt.messages, prompt.source)) {
      throw std::invalid_argument("the prompt or its source changed while the batch ran");
    }
  }

  /// Of a task that has a result.
  void write(const exchange::Task& task) {
    const exchange::Result& result = task.result();
    results_.value().write(results_.value().stamp(task.prompt().id, exchange::result_json(result)),
                           result.error ? "error" : name(result.last->outcome()));
  }

  [[nodiscard]] bool failed_before(const std::string& id) const {
    return results_.value().failed_before(id);
  }

  void sync() { results_.value().sync(); }
  /// Gives up the lock, though a traceback may keep this object alive.
  void close() {
    results_.reset();
    journal_.reset();
  }

 private:
  struct Entry {
    batch::Digest prompt;
    std::optional<std::string> line;
  };

  /// `resume` has checked each line, and has dropped the errors of these ids.
  void read_stored_lines() {
    json::Document document;
    batch::LineFile(path_).for_each_line([&](const batch::LineFile::Line& line) {
      if (document.read(line.text)) return;
      const auto found = entries_.find(results_.value().id_of(document.root()));
      if (found != entries_.end() && !found->second.line) found->second.line = line.text;
    });
  }

  std::filesystem::path path_;
  const exchange::Plan& plan_;
  nb::object journal_;
  std::optional<batch::Results> results_;
  std::unordered_map<std::string, Entry> entries_;
};

}  // namespace

void bind_output(nb::module_& module) {
  nb::class_<ClientOutput>(module, "Output")
      .def(nb::init<const std::filesystem::path&, host::SessionPlan&, bool, std::string_view>(),
           nb::keep_alive<1, 3>())
      .def("expect", &ClientOutput::expect, nb::arg(), nb::arg(), nb::arg().none())
      .def("resume", &ClientOutput::resume, nb::arg().none())
      .def("take_earlier_lines", &ClientOutput::take_earlier_lines)
      .def("asked", &ClientOutput::asked)
      .def("take_stored", &ClientOutput::take_stored)
      .def("rebuild", &ClientOutput::rebuild, nb::arg(), nb::arg(), nb::arg().none())
      .def("require_expected", &ClientOutput::require_expected)
      .def("write", &ClientOutput::write)
      .def("failed_before", &ClientOutput::failed_before)
      .def("sync", &ClientOutput::sync)
      .def("close", &ClientOutput::close);
}

}  // namespace holdform::python
