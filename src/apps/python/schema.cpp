// Loading a schema, and check, lint and compile.
#include "python/schema.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <nanobind/stl/filesystem.h>
#include <memory>
#include <optional>
#include <stdexcept>

#include "files/schema_loader.hpp"
#include "host/names.hpp"
#include "host/sdk.hpp"
#include "json/writer.hpp"
#include "lint/lint.hpp"
#include "python/areas.hpp"
#include "python/bytes.hpp"
#include "python/screen.hpp"
#include "yaml/reader.hpp"

namespace holdform::python {

namespace nb = nanobind;
using host::dialect_named;
using host::draft_named;
using host::SdkRequest;

namespace {

std::string schema_name(const std::string& path) {
  return path.empty() ? "schema" : path;
}

std::optional<files::SchemaFile> unchanged_file(files::SchemaLoader& loader,
                                                const std::string& path, std::string_view text) {
  try {
    files::SchemaFile file = loader.read(path);
    return file.json() == text ? std::optional(std::move(file)) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

Schema load_text(std::string_view text, const std::string& path, bool formats,
                 std::string_view draft, const Folders& ref_dirs) {
  if (path.empty() && ref_dirs.empty()) {
    return Schema::parse(text, {.draft = draft_named(draft), .assert_formats = formats});
  }
  files::SchemaLoader loader = loader_of(formats, draft, ref_dirs);
  // A pickled schema brings its text, and needs no file. One that is there knows its lines.
  if (std::error_code absent;
      std::filesystem::is_regular_file(files::SchemaPlace(path).file, absent)) {
    if (const auto file = unchanged_file(loader, path, text))
      return loader.compile(path, text, &*file);
  }
  return loader.load(schema_name(path), text);
}

/// Runs `work`, and raises what it finds wrong with a schema as `_core.SchemaError`.
template <typename Work>
auto with_schema_errors(Work work) {
  std::string message;
  std::string pointer;
  try {
    return work();
  } catch (const SchemaError& error) {
    message = error.what();
    pointer = error.pointer();
  } catch (const json::ParseError& error) {
    message = std::string("the schema is not JSON: ") + error.what();
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  const nb::object type = nb::module_::import_("holdform._core").attr("SchemaError");
  const nb::object raised = type(message);
  raised.attr("pointer") = pointer;
  PyErr_SetObject(type.ptr(), raised.ptr());
  nb::raise_python_error();
}

/// Notes whether the class ever objected.
class WatchedArbiter final : public diagnosis::Arbiter {
 public:
  WatchedArbiter(nb::handle judge, nb::handle context) : inner(judge, context) {}

  void begin() override { inner.begin(); }
  std::span<const diagnosis::Objection> review(json::Value value, std::string_view json) override {
    const auto objections = inner.review(value, json);
    objected |= !objections.empty();
    return objections;
  }

  ClassArbiter inner;
  bool objected = false;
};

/// What bears a response out: its source, and the verdicts on second opinions as JSON.
class Support {
 public:
  Support(std::optional<Source> source, const std::vector<std::string>& verdicts, bool warns)
      : source_(std::move(source)), doubts_(warns ? Doubts::warn : Doubts::reject) {
    for (const std::string& verdict : verdicts) verdicts_.push_back(json::Document::parse(verdict));
  }
  Support(const Support&) = delete;
  Support& operator=(const Support&) = delete;

  void add_to(diagnosis::Options& options) const {
    options.source = source_;
    options.doubts = doubts_;
    for (const json::Document& verdict : verdicts_) {
      if (const auto opinion = host::opinion_in(verdict.root()))
        options.opinions.push_back(*opinion);
    }
  }

 private:
  std::optional<Source> source_;
  std::vector<json::Document> verdicts_;
  Doubts doubts_;
};

diagnosis::Options options_of(bool strict, std::string_view finish_reason, unsigned accept,
                              const compile::Compilation* compilation, const Support* support) {
  diagnosis::Options options{
      .strict = strict,
      .accept = accept_from(accept),
      .finish = finish_reason.empty() ? Finish::unknown : parse_finish_reason(finish_reason),
      .restorer = compilation != nullptr ? compilation->restorer() : nullptr};
  if (support != nullptr) support->add_to(options);
  return options;
}

nb::tuple check_text(const Schema& schema, nb::handle response, bool strict,
                     std::string_view finish_reason, unsigned accept,
                     const compile::Compilation* compilation, nb::handle judge, nb::handle context,
                     bool may_defer, const Support* support) {
  std::string_view text;
  std::string with_surrogates;
  if (nb::isinstance<nb::bytes>(response)) {
    const auto bytes = nb::borrow<nb::bytes>(response);
    text = {bytes.c_str(), bytes.size()};
  } else if (!nb::try_cast(response, text)) {
    text = with_surrogates = utf8_of(response);
  }
  return judge_text(schema, text, options_of(strict, finish_reason, accept, compilation, support),
                    judge, context, may_defer);
}

nb::tuple check_reply(const Schema& schema, const std::string& body, bool from_sdk,
                      const std::vector<const SdkRequest*>& requests, bool strict,
                      std::string_view finish_reason, unsigned accept,
                      const compile::Compilation* compilation, nb::handle judge, nb::handle context,
                      const Support* support) {
  diagnosis::Options options = options_of(strict, finish_reason, accept, compilation, support);
  const provider::Response response = host::response_in(body, from_sdk, requests, options);
  return judge_text(schema, response.text, options, judge, context, false, &response);
}

std::string lint_text(const std::string& text, const std::string& path, bool formats,
                      std::string_view draft, const Folders& ref_dirs,
                      const std::optional<std::string>& dialect) {
  return with_schema_errors([&] {
    const lint::Linter linter(schema_name(path), text, [&](std::string_view variant) {
      return load_text(variant, path, formats, draft, ref_dirs);
    });
    return dialect ? lint::to_json(linter.problems(dialect_named(*dialect)), 0)
                   : lint::to_json(linter.overview(), 0);
  });
}

}  // namespace

nb::tuple judge_text(const Schema& schema, std::string_view response, diagnosis::Options options,
                     nb::handle judge, nb::handle context, bool may_defer,
                     const provider::Response* from_reply) {
  if (!options.strict) schema.require_constraints();
  WatchedArbiter arbiter(judge, context);
  if (!judge.is_none()) options.arbiter = &arbiter;

  // It is taken out while in use, since a validator may itself call check.
  thread_local std::unique_ptr<Verdict> spare;
  const std::size_t source_bytes = options.source ? options.source->text().size() : 0;
  const bool is_long = response.size() + source_bytes >= long_text_bytes;
  auto verdict = spare && !is_long ? std::move(spare) : std::make_unique<Verdict>();
  std::optional<std::string> report;
  {
    std::optional<nb::gil_scoped_release> released;
    if (is_long) released.emplace();
    diagnose(schema, response, options, *verdict);
    if (!may_defer || arbiter.objected) report = verdict->to_json();
  }
  if (from_reply != nullptr) host::reject_if_discarded(*from_reply, *verdict);
  nb::tuple result =
      nb::make_tuple(name(verdict->outcome()), arbiter.inner.instance(*verdict), report);
  if (!is_long) spare = std::move(verdict);
  return result;
}

files::SchemaLoader loader_of(bool formats, std::string_view draft, const Folders& ref_dirs) {
  std::vector<ReferenceFolder> folders;
  for (const auto& [prefix, folder] : ref_dirs) folders.push_back({prefix, folder});
  return {{.draft = draft_named(draft), .assert_formats = formats}, folders, yaml::read_schema};
}

void bind_schema(nb::module_& module) {
  const nb::exception<SchemaError> schema_error(module, "SchemaError", PyExc_ValueError);
  schema_error.attr("pointer") = "";
  schema_error.attr("__doc__") = "A schema that cannot be loaded, or compiled for a dialect.";

  nb::class_<compile::Compilation>(module, "Compilation")
      .def("__init__",
           [](compile::Compilation* self, const Schema& schema, std::string_view dialect,
              std::size_t flatten, bool enforce_limits) {
             with_schema_errors([&] {
               schema.require_constraints();
               new (self)
                   compile::Compilation(schema, dialect_named(dialect), {flatten, enforce_limits});
             });
           })
      .def("compiled",
           [](const compile::Compilation& self) { return json::to_string(self.compiled()); });

  nb::class_<SdkRequest>(module, "SdkRequest")
      .def("__init__",
           [](SdkRequest* self, const Schema& schema, const std::string& sdk, std::string_view mode,
              bool enforce_limits) {
             with_schema_errors([&] { new (self) SdkRequest(schema, sdk, mode, enforce_limits); });
           })
      .def_prop_ro("body", &SdkRequest::body);

  nb::class_<Screen>(module, "Screen").def(nb::init<std::string_view>());

  const auto any = nb::arg().none();
  nb::class_<Support>(module, "Support")
      .def(nb::init<std::optional<Source>, const std::vector<std::string>&, bool>(), any, any, any);
  nb::class_<Schema>(module, "Schema")
      .def("__init__",
           [](Schema* self, std::string_view text, const std::string& path, bool formats,
              std::string_view draft, const Folders& ref_dirs) {
             with_schema_errors(
                 [&] { new (self) Schema(load_text(text, path, formats, draft, ref_dirs)); });
           })
      .def("source", [](const Schema& self) { return json::to_string(self.source()); })
      .def("check", check_text, any, any, any, any, any, any, any, any, any)
      .def("check_reply", check_reply, any, any, any, any, any, any, any, any, any, any);

  module.def("schema_file",
             [](const std::filesystem::path& path) { return files::SchemaPlace(path).file; });
  module.def("read_schema", [](const std::filesystem::path& path) {
    const std::string text =
        with_schema_errors([&] { return files::SchemaFile(path, yaml::read_schema).json(); });
    return as_bytes(text);
  });
  module.def("lint", lint_text, any, any, any, any, any, any);
}

}  // namespace holdform::python
