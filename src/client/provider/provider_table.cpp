// Reads the rows of providers.json, and then those of a user's file.
//
// A row is a stack of JSON objects, of which the last to have a field decides it: those of the row
// that it is `like`, its own, and the user's changes. From the row that it is like it takes how to
// speak, and never where or with which key. Whatever is not understood is refused, since a field
// that is dropped in silence could send a prompt to the wrong place.
#include <algorithm>
#include <array>
#include <utility>

#include "dialect/dialect.hpp"
#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "provider/base_url.hpp"
#include "provider/providers.hpp"
#include "provider/wire_format.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace holdform::provider {

// Each is defined in its folder in wire_formats/.
extern const WireFormat anthropic_format;
extern const WireFormat bedrock_format;
extern const WireFormat gemini_format;
extern const WireFormat ollama_format;
extern const WireFormat openai_chat_format;
extern const WireFormat openai_responses_format;

namespace {

constexpr std::string_view built_in_rows =
#include <providers.json.inc>
    ;

constexpr std::array<std::string_view, 6> wire_format_names{
    "openai-chat", "openai-responses", "anthropic", "gemini", "ollama", "bedrock"};
constexpr std::array<const WireFormat*, wire_format_names.size()> named_wire_formats{
    &openai_chat_format, &openai_responses_format, &anthropic_format,
    &gemini_format,      &ollama_format,           &bedrock_format};

/// In the order of Cloud.
constexpr std::array<std::string_view, 4> cloud_names{"none", "aws", "azure", "google"};
constexpr std::array<std::string_view, 2> token_issuers{"azure", "google"};

/// What a row is like if it names no other, and no wire format.
constexpr std::string_view usual_row = "openai-compatible";
constexpr std::size_t most_rows = 1000;

/// Which rows a field passes to.
enum class Reach : std::uint8_t {
  own_row,
  same_wire_format,  // Also those that are like it, unless they speak another wire format.
  all_alike,
};

constexpr std::pair<std::string_view, Reach> row_fields[] = {
    {"like", Reach::own_row},
    {"wire_format", Reach::all_alike},
    {"base_url", Reach::own_row},
    {"base_url_variables", Reach::own_row},
    {"key_variables", Reach::own_row},
    {"key_header", Reach::all_alike},
    {"header_variables", Reach::own_row},
    {"token_cap_field", Reach::same_wire_format},
    {"routes", Reach::same_wire_format},
    {"body_changes", Reach::same_wire_format},
    {"returned_fields", Reach::same_wire_format},
    {"shows_schema", Reach::same_wire_format},
    {"local", Reach::all_alike},
    {"variants", Reach::all_alike},
    {"added_path", Reach::own_row},
    {"domains", Reach::own_row},
    {"other_names", Reach::own_row},
    {"borrows_variables_of", Reach::own_row},
    {"cloud", Reach::all_alike},
    {"region", Reach::own_row},
    {"region_variables", Reach::own_row},
    {"project", Reach::own_row},
    {"project_variables", Reach::own_row},
    {"aws_service", Reach::all_alike},
    {"token_issuer", Reach::all_alike},
};

struct RowFile {
  std::string_view name;
  std::string_view text;

  [[noreturn]] void fail(std::size_t offset, std::string_view problem) const {
    const Position at = position_in(text, offset);
    throw ConfigError(std::string(name) + ":" + std::to_string(at.line) + ":" +
                      std::to_string(at.column) + ": " + std::string(problem));
  }
};

/// A value in a file of rows; null if the field is absent. No message quotes it, as it could be a
/// key.
struct RowValue {
  std::string_view field;
  json::Value value;
  const RowFile* file = nullptr;

  [[noreturn]] void fail(std::string_view problem) const {
    if (file == nullptr) throw ConfigError(std::string(problem));
    file->fail(value.span().begin, problem);
  }

  void require(bool holds, std::string_view what) const {
    if (!holds) fail(json::quoted(field) + " takes " + std::string(what));
  }

  [[nodiscard]] bool is_set() const { return !value.is_null(); }

  [[nodiscard]] RowValue operator[](std::string_view name) const {
    return {name, value.find(name).value_or(json::Value()), file};
  }

  [[nodiscard]] std::string_view text() const {
    require(!is_set() || value.is_string(), "a string");
    return value.string();
  }

  [[nodiscard]] bool flag(bool otherwise = false) const {
    require(!is_set() || value.is_boolean(), "true or false");
    return is_set() ? value.is_true() : otherwise;
  }

  /// Its place among `names`.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, value.string());
    require(found != names.end(), "one of " + text::listing(names));
    return std::size_t(found - names.begin());
  }

  /// One alone needs no brackets.
  [[nodiscard]] std::vector<RowValue> items() const {
    if (is_set() && !value.is_array()) return {*this};
    std::vector<RowValue> all;
    for (const json::Value item : value.items()) all.push_back({field, item, file});
    return all;
  }

  [[nodiscard]] std::vector<std::string_view> words() const {
    std::vector<std::string_view> all;
    for (const RowValue& item : items()) {
      item.require(!item.value.string().empty(), "a list of strings that are not empty");
      all.push_back(item.value.string());
    }
    return all;
  }

  /// Capitals tell a name from a key that was pasted in its place, which messages would then show.
  [[nodiscard]] std::string_view variable() const {
    const std::string_view name = value.string();
    const auto is_allowed = [](char c) { return text::is_word(c) && !text::is_lower(c); };
    require(!name.empty() && std::ranges::all_of(name, is_allowed),
            "the names of environment variables, in capitals, and not their values");
    return name;
  }

  [[nodiscard]] std::vector<std::string_view> variables() const {
    std::vector<std::string_view> all;
    for (const RowValue& item : items()) all.push_back(item.variable());
    return all;
  }

  /// Requires an object that has only such fields, each once.
  void check_fields(const std::vector<std::string_view>& known) const {
    require(value.is_object(), "an object");
    std::vector<std::string_view> seen;
    for (const json::Member member : value.members()) {
      const RowValue key{field, member.key, file};
      if (std::ranges::find(known, member.name()) == known.end()) {
        key.fail("there is no field " + json::quoted(member.name()) + " here; the fields are " +
                 text::listing(known));
      }
      if (std::ranges::find(seen, member.name()) != seen.end()) {
        key.fail(json::quoted(member.name()) + " is written twice");
      }
      seen.push_back(member.name());
    }
  }
};

std::vector<std::string_view> names_of_row_fields() {
  std::vector<std::string_view> names;
  for (const auto& [name, reach] : row_fields) names.push_back(name);
  return names;
}

struct RowLayer {
  RowValue object;
  /// Whether it belongs to the row that this one is like.
  bool is_inherited = false;
};

struct RowStack {
  std::string_view name;
  std::vector<RowLayer> layers;

  /// The place of the layer that decides a field, or the number of layers if none has it.
  [[nodiscard]] std::size_t layer_with(std::string_view field) const {
    const Reach reach =
        std::ranges::find(row_fields, field, [](const auto& each) { return each.first; })->second;
    std::size_t found = layers.size();
    std::string_view format;
    for (std::size_t at = 0; at < layers.size(); ++at) {
      const std::string_view own = layers[at].object["wire_format"].text();
      if (!own.empty() && std::exchange(format, own) != own && reach == Reach::same_wire_format) {
        found = layers.size();
      }
      const bool counts = !layers[at].is_inherited || reach != Reach::own_row;
      if (counts && layers[at].object.value.find(field)) found = at;
    }
    return found;
  }

  [[nodiscard]] RowValue operator[](std::string_view field) const {
    const std::size_t at = layer_with(field);
    return at < layers.size() ? layers[at].object[field] : RowValue{field};
  }
};

Route read_route(const RowValue& given) {
  given.check_fields({"mode", "dialect", "strict", "forced"});
  const std::optional<Mode> mode = parse_mode(given["mode"].text());
  given.require(mode.has_value(), R"(objects whose "mode" is native, tool, json or prompt)");
  Route route{.mode = mode.value_or(Mode::prompt),
              .strict = given["strict"].flag(),
              .must_call = given["forced"].flag(true)};
  if (const RowValue named = given["dialect"]; named.is_set()) {
    std::vector<std::string_view> names;
    for (const dialect::Dialect& each : dialect::built_in_dialects()) names.emplace_back(each.name);
    route.dialect = names[named.choice(names)];
  }
  return route;
}

std::vector<Route> read_routes(const RowValue& given, bool is_in_process) {
  std::vector<Route> routes;
  for (const RowValue& item : given.items()) {
    const Route& route = routes.emplace_back(read_route(item));
    // Token masks enforce a schema as it was written.
    item.require(is_in_process || (route.mode <= Mode::tool) == (route.dialect != shown_dialect),
                 R"(a "dialect" for the modes native and tool, and for no other)");
  }
  given.require(std::ranges::is_sorted(routes, {}, &Route::mode),
                "its modes in the order native, tool, json, prompt");
  return routes;
}

std::vector<KeyVariable> read_key_variables(const RowValue& given) {
  std::vector<KeyVariable> variables;
  for (const RowValue& item : given.items()) {
    const bool is_bearer = item["bearer"].is_set();
    if (is_bearer) item.check_fields({"bearer"});
    variables.push_back({(is_bearer ? item["bearer"] : item).variable(), is_bearer});
  }
  return variables;
}

std::string_view read_header_name(const RowValue& given) {
  const auto is_allowed = [](char c) { return text::is_word(c) || c == '-'; };
  given.require(
      !given.is_set() || (!given.text().empty() && std::ranges::all_of(given.text(), is_allowed)),
      "the name of a header, without its value");
  return given.text();
}

std::vector<HeaderVariable> read_header_variables(const RowValue& given) {
  given.require(!given.is_set() || given.value.is_object(), "an object");
  std::vector<HeaderVariable> headers;
  for (const json::Member member : given.value.members()) {
    headers.push_back({read_header_name({given.field, member.key, given.file}),
                       RowValue{given.field, member.value, given.file}.variable()});
  }
  return headers;
}

std::string_view read_body_changes(const RowValue& given, const WireFormat& format) {
  if (!given.is_set()) return {};
  given.require(given.value.is_object(), "an object");
  for (const std::string_view field : {format.request.turns_field, std::string_view("stream")}) {
    given.require(!given.value.find(field), "no " + json::quoted(field));
  }
  const Span span = given.value.span();
  return given.file->text.substr(span.begin, span.end - span.begin);
}

std::string_view read_base_url(const RowValue& given) {
  const std::string_view url = given.text();
  const bool is_built_in = given.is_set() && given.file->text.data() == built_in_rows.data();
  given.require(!given.is_set() || is_built_in || parse_base_url(url), base_url_rule);
  return url;
}

Provider read_row(const RowStack& row) {
  const RowValue format = row["wire_format"];
  if (!format.is_set()) row.layers.back().object.fail(R"("wire_format" cannot be null)");
  Provider read{.name = row.name,
                .wire_format = *named_wire_formats.at(format.choice(wire_format_names)),
                .other_names = row["other_names"].words(),
                .base_url = read_base_url(row["base_url"]),
                .base_url_variables = row["base_url_variables"].variables(),
                .added_path = row["added_path"].text(),
                .domains = row["domains"].words(),
                .region = {row["region_variables"].variables(), row["region"].text()},
                .project = {row["project_variables"].variables(), row["project"].text()},
                .local = row["local"].flag(),
                .key_variables = read_key_variables(row["key_variables"]),
                .key_header = read_header_name(row["key_header"]),
                .header_variables = read_header_variables(row["header_variables"]),
                .borrows_variables_of = row["borrows_variables_of"].text(),
                .aws_service = row["aws_service"].text(),
                .token_cap_field = row["token_cap_field"].text(),
                .shows_schema = row["shows_schema"].flag()};
  row["added_path"].require(read.added_path.empty() || read.added_path.starts_with('/'),
                            R"(a path that begins with "/")");
  if (const RowValue cloud = row["cloud"]; cloud.is_set()) {
    read.cloud = Cloud(cloud.choice(cloud_names));
  }
  if (const RowValue issuer = row["token_issuer"]; issuer.is_set()) {
    read.token_issuer = token_issuers.at(issuer.choice(token_issuers));
  }
  read.own_routes = read_routes(row["routes"], read.is_in_process());
  read.body_changes = read_body_changes(row["body_changes"], read.wire_format);
  if (const RowValue fields = row["returned_fields"]; fields.is_set()) {
    read.returned_fields = fields.words();
  }
  return read;
}

Provider read_row_and_variants(const RowStack& row) {
  Provider read = read_row(row);
  std::vector<std::string_view> fields = names_of_row_fields();
  std::erase(fields, "like");
  std::erase(fields, "variants");
  fields.insert(fields.begin(), {"if_model", "if_path"});
  const std::size_t at = row.layer_with("variants");
  for (const RowValue& variant : row["variants"].items()) {
    variant.check_fields(fields);
    variant.require(variant["if_model"].is_set() != variant["if_path"].is_set(),
                    R"(objects with either "if_model" or "if_path")");
    // Later changes to the row hold for its variants too.
    RowStack changed = row;
    changed.layers.insert(changed.layers.begin() + std::ptrdiff_t(at + 1),
                          {variant, row.layers[at].is_inherited});
    read.variants.push_back(
        {variant["if_model"].words(), variant["if_path"].words(), read_row(changed)});
  }
  return read;
}

class RowStacks {
 public:
  void add_file(const RowFile& file, json::Value root) {
    if (!root.is_object() || root.size() > most_rows) {
      file.fail(
          root.span().begin,
          R"(the file must be an object of at most 1,000 rows, such as {"NAME": {"base_url": "URL"}})");
    }
    std::vector<std::string_view> seen;
    for (const json::Member member : root.members()) {
      const std::string_view name = member.name();
      const RowValue key{name, member.key, &file};
      const auto is_allowed = [](char c) { return text::is_word(c) || c == '-'; };
      if (name.empty() || !text::is_letter(name[0]) || !std::ranges::all_of(name, is_allowed)) {
        key.fail(R"(a provider's name is a letter, and then letters, digits, "-" and "_")");
      }
      if (std::ranges::any_of(seen, [&](auto other) { return json::same_name(name, other); })) {
        key.fail(json::quoted(name) + " has two rows");
      }
      seen.push_back(name);
      add_row({name, member.value, &file});
    }
  }

  [[nodiscard]] std::vector<Provider> read() {
    std::vector<Provider> rows;
    for (const RowStack& stack : stacks_) {
      const RowValue lender = stack["borrows_variables_of"];
      lender.require(!lender.is_set() || find(lender.text()) != nullptr, "the name of a row");
      rows.push_back(read_row_and_variants(stack));
    }
    return rows;
  }

 private:
  RowStack* find(std::string_view name) {
    const auto found = std::ranges::find_if(
        stacks_, [&](const RowStack& stack) { return json::same_name(name, stack.name); });
    return found == stacks_.end() ? nullptr : &*found;
  }

  /// Null for the row that runs in this process, which is no service.
  RowStack* find_service(std::string_view name) {
    RowStack* const stack = find(name);
    return stack != nullptr && (*stack)["base_url"].text() != in_process_scheme ? stack : nullptr;
  }

  void add_row(const RowValue& row) {
    row.check_fields(names_of_row_fields());
    const RowValue like = row["like"];
    if (RowStack* const earlier = find(row.field)) {
      if (find_service(row.field) == nullptr) row.fail("this row cannot be changed");
      if (like.is_set()) like.fail(R"(only a new row can have "like")");
      earlier->layers.push_back({row});
      return;
    }
    RowStack stack{row.field};
    const bool is_usual =
        !row["wire_format"].is_set() || row["wire_format"].text() == wire_format_names[0];
    const RowStack* const model = like.is_set() ? find_service(like.text())
                                  : is_usual    ? find(usual_row)
                                                : nullptr;
    like.require(!like.is_set() || model != nullptr, "the name of a built-in or earlier service");
    if (model != nullptr) stack.layers = model->layers;
    for (RowLayer& layer : stack.layers) layer.is_inherited = true;
    stack.layers.push_back({row});
    stacks_.push_back(std::move(stack));
  }

  std::vector<RowStack> stacks_;
};

}  // namespace

ProviderTable::ProviderTable(std::string text, const std::string& file) : text_(std::move(text)) {
  static constexpr RowFile built_in_file{"providers.json", built_in_rows};
  static const json::Document built_in_document = json::Document::parse(built_in_rows);
  const RowFile own_file{file, text_};
  if (const auto error = document_.read(text_)) {
    own_file.fail(error->offset, "this is not JSON: " + std::string(describe(error->fault)));
  }
  RowStacks stacks;
  stacks.add_file(built_in_file, built_in_document.root());
  stacks.add_file(own_file, document_.root());
  rows_ = stacks.read();
}

const ProviderTable& ProviderTable::built_in() {
  static const ProviderTable table("{}", "");
  return table;
}

std::span<const WireFormat* const> wire_formats() {
  return named_wire_formats;
}

}  // namespace holdform::provider
