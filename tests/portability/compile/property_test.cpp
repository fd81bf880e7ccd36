// Random schemas with random values of their own, written and restored in every dialect.
#include <functional>
#include <vector>

#include "portability/compile/compiling.hpp"
#include "support/random_json.hpp"

namespace holdform::compile {
namespace {

using std::string;

/// A schema, and a source of values that are valid under it.
struct Sample {
  string schema;
  std::function<string()> value;
  bool nullable = false;
};

void append(string& list, const string& element) {
  list += (list.empty() ? "" : ",") + element;
}

class Sampler {
 public:
  explicit Sampler(std::uint64_t seed) : random_(seed) {}

  Sample root() {
    Sample sample = any(3, false);
    sample.schema = R"({"allOf": [)" + sample.schema + R"(], "$defs": {"tree": {"type": "object",
        "properties": {"n": {"type": "integer"}, "next": {"$ref": "#/$defs/tree"}}, "required": ["n"]}}})";
    return sample;
  }

 private:
  Sample any(int depth, bool in_union) {
    switch (depth > 0 ? random_.below(8) : 0) {
      case 0: return leaf();
      case 1: return list(any(depth - 1, in_union));
      case 2: return tuple(depth, in_union);
      case 3:
      case 4: return either(depth);
      default: return object(depth, in_union);
    }
  }

  Sample leaf() {
    const auto one_of = [this](const std::vector<string>& values) {
      return [this, values] { return random_.pick(values); };
    };
    const std::vector<Sample> leaves = {
        {R"({"type": "string"})", one_of({R"("")", R"("12")", R"("null")", R"("{\"a\":1}")"})},
        {R"({"type": "integer", "exclusiveMinimum": 0})", one_of({"1", "12345678901234567890"})},
        {R"({"type": ["number", "null"]})", one_of({"null", "1.50"}), true},
        {R"({"enum": ["a", 1, true, [1]]})", one_of({R"("a")", "1", "true", "[1]"})},
        {R"({"const": "key"})", one_of({R"("key")"})},
        {R"({"type": "object"})", [this] { return random_.object(2); }},
        {"{}", [this] { return random_.value(2); }, true},
        {R"({"$ref": "#/$defs/tree"})",
         one_of({R"({"n":1})", R"({"n":1,"next":{"n":2,"next":{"n":3}}})"})}};
    return random_.pick(leaves);
  }

  Sample list(const Sample& item) {
    return {R"({"type": "array", "items": )" + item.schema + "}", [this, item] {
              string items;
              for (std::size_t left = random_.below(3); left > 0; --left)
                append(items, item.value());
              return "[" + items + "]";
            }};
  }

  Sample tuple(int depth, bool in_union) {
    const std::vector<Sample> parts = {any(depth - 1, in_union), any(depth - 1, in_union), leaf()};
    const bool has_rest = random_.below(2) == 0;
    return {R"({"type": "array", "minItems": 1, "prefixItems": [)" + parts[0].schema + "," +
                parts[1].schema + R"(], "items": )" + (has_rest ? parts[2].schema : "false") + "}",
            [this, parts, has_rest] {
              string items;
              const std::size_t count = 1 + random_.below(has_rest ? 3 : 2);
              for (std::size_t i = 0; i < count; ++i) append(items, parts[i].value());
              return "[" + items + "]";
            }};
  }

  Sample either(int depth) {
    const std::vector<Sample> branches = {
        any(depth - 1, true), any(depth - 1, true),
        random_.below(2) == 0 ? leaf()
                              : Sample{R"({"type": "null"})", [] { return "null"; }, true}};
    return {R"({"anyOf": [)" + branches[0].schema + "," + branches[1].schema + "," +
                branches[2].schema + "]}",
            [this, branches] { return random_.pick(branches).value(); },
            branches[0].nullable || branches[1].nullable || branches[2].nullable};
  }

  // An absent field that may be null comes back null, so such a field is always given.
  Sample object(int depth, bool in_union) {
    struct Member {
      string name;
      Sample sample;
      bool always;
    };
    std::vector<Member> members;
    string properties;
    string required;
    for (const string name : {R"("a")", R"("a.a")", R"("key")", R"("value")", R"("é /")"}) {
      if (random_.below(2) == 0) continue;
      const Sample sample = any(depth - 1, in_union);
      const bool is_required = random_.below(2) == 0 || (sample.nullable && in_union);
      members.push_back({name, sample, is_required || sample.nullable});
      append(properties, name + ":" + sample.schema);
      if (is_required) append(required, name);
    }
    string others = "false";
    if (random_.below(3) == 0) {
      const Sample other = any(depth - 1, in_union);
      others = other.schema;
      members.push_back({R"("x")", other, false});
      members.push_back({R"("option_1")", other, false});
    }
    return {R"({"type": "object", "properties": {)" + properties + R"(}, "required": [)" +
                required + R"(], "additionalProperties": )" + others + "}",
            [this, members] {
              string text;
              for (const Member& member : members) {
                if (member.always || random_.below(2) == 0)
                  append(text, member.name + ":" + member.sample.value());
              }
              return "{" + text + "}";
            }};
  }

  testing::RandomJson random_;
};

void expect_round_trip(const Compilation& compilation, const dialect::Dialect& dialect,
                       const string& text) {
  SCOPED_TRACE(text);
  const auto value = json::Document::parse(text);
  string written;
  ASSERT_NO_THROW(written = compilation.write(value.root()));
  SCOPED_TRACE(written);
  ASSERT_TRUE(fits_compiled(compilation, dialect, written));
  const Verdict back = restored(compilation, written);
  ASSERT_EQ(back.outcome(), Outcome::valid) << back.feedback();
  ASSERT_TRUE(*back.value() == value.root()) << back.value_text();
}

TEST(CompileProperty, EveryValueIsWrittenAndComesBackEqual) {
  std::vector<dialect::Dialect> dialects(dialect::built_in_dialects().begin(),
                                         dialect::built_in_dialects().end());
  dialect::Dialect& cramped = dialects.emplace_back(*dialect::find_built_in("anthropic-strict"));
  cramped.name = "cramped";
  cramped.rules.max_optional = 1;
  cramped.rules.max_unions = 1;
  cramped.rules.max_depth = 3;
  cramped.rules.max_properties = 12;

  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Sampler sampler(seed);
    const Sample sample = sampler.root();
    const Schema schema = Schema::parse(sample.schema);
    for (const dialect::Dialect& dialect : dialects) {
      const Compilation compilation(schema, dialect, {.flatten = seed % 3});
      SCOPED_TRACE(dialect.name + " " + std::to_string(seed) + " " + sample.schema + "\n" +
                   json::to_string(compilation.compiled()));
      ASSERT_TRUE(is_accepted(compilation, dialect));
      for (int i = 0; i < 4; ++i)
        ASSERT_NO_FATAL_FAILURE(expect_round_trip(compilation, dialect, sample.value()));
    }
  }
}

}  // namespace
}  // namespace holdform::compile
