// The incremental matcher and token masks. Python's classes derive from these, so that the calls
// made for each token run no Python code. Those keep the GIL, which also guards each matcher.
#include "holdform/decoding.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <limits>
#include <stdexcept>

#include "json/writer.hpp"
#include "python/areas.hpp"
#include "python/buffer.hpp"
#include "python/bytes.hpp"
#include "python/schema.hpp"

namespace holdform::python {

namespace nb = nanobind;

namespace {

using decoding::Matcher;
using decoding::Token;
using decoding::Vocabulary;

/// An integer that can be no id gives one that is in no vocabulary.
Token token_from(nb::handle number) {
  constexpr Token unknown = std::numeric_limits<Token>::max();
  int overflow = 0;
  const long long id = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  if (id == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
  return id < 0 || id > unknown ? unknown : Token(id);
}

void bind_vocabulary(nb::module_& module) {
  nb::class_<Vocabulary>(module, "Vocabulary")
      .def("__init__",
           [](Vocabulary* self, const nb::list& token_bytes, const std::vector<Token>& ends) {
             std::vector<std::string> tokens;
             for (const nb::handle token : token_bytes) {
               const auto bytes = nb::cast<nb::bytes>(token);
               tokens.emplace_back(bytes.c_str(), bytes.size());
             }
             const nb::gil_scoped_release released;
             new (self) Vocabulary(tokens, ends);
           })
      .def("__len__", &Vocabulary::size)
      .def("__getitem__",
           [](const Vocabulary& self, nb::handle token) {
             const std::string_view bytes = self.bytes(token_from(token));
             return as_bytes(bytes);
           })
      .def_prop_ro("mask_words", &Vocabulary::mask_words)
      .def_prop_ro("eos_token_ids", [](const Vocabulary& self) {
        return std::vector(self.end_tokens().begin(), self.end_tokens().end());
      });
}

/// A key may hold a lone surrogate.
nb::object pointer_from(std::string_view pointer) {
  nb::object decoded =
      nb::steal(PyUnicode_DecodeUTF8(pointer.data(), Py_ssize_t(pointer.size()), "surrogatepass"));
  if (!decoded.is_valid()) nb::raise_python_error();
  return decoded;
}

template <typename AnyMatcher>
nb::list deferrals_of(const AnyMatcher& matcher) {
  nb::list pairs;
  for (const Deferral& deferral : matcher.deferred()) {
    pairs.append(nb::make_tuple(pointer_from(deferral.pointer), deferral.keyword));
  }
  return pairs;
}

nb::list forced_closes_of(const Matcher& matcher) {
  nb::list pairs;
  for (const auto& forced : matcher.forced()) {
    pairs.append(nb::make_tuple(forced.pointer, forced.limit));
  }
  return pairs;
}

/// A token may end inside a character, which is then left out.
nb::object whole_characters_of(const Matcher& matcher) {
  const std::string_view text = matcher.text();
  Py_ssize_t consumed = 0;
  nb::object decoded = nb::steal(
      PyUnicode_DecodeUTF8Stateful(text.data(), Py_ssize_t(text.size()), nullptr, &consumed));
  if (!decoded.is_valid()) nb::raise_python_error();
  return decoded;
}

bool advance_or_raise(Matcher& matcher, nb::handle token) {
  if (matcher.advance(token_from(token))) return true;
  throw std::invalid_argument("token " + utf8_of(nb::str(token)) + " is not allowed after " +
                              std::to_string(matcher.tokens().size()) + " tokens");
}

void roll_back(Matcher& matcher, std::int64_t count) {
  const std::size_t taken = matcher.tokens().size();
  if (count < 0 || std::size_t(count) > taken) {
    throw std::invalid_argument("cannot undo " + std::to_string(count) + " of " +
                                std::to_string(taken) + " tokens");
  }
  matcher.rollback(std::size_t(count));
}

nb::tuple judge_sequence(const Matcher& matcher, const Schema& schema, nb::handle judge,
                         nb::handle context) {
  // A copy, since a validator or another thread may use the matcher meanwhile.
  const std::string text(matcher.text());
  const auto forced = matcher.forced();
  const Finish finish = matcher.is_finished() ? Finish::stop : Finish::length;
  return judge_text(schema, text, {.finish = finish, .forced = forced}, judge, context, false);
}

void bind_matcher(nb::module_& module) {
  nb::class_<Matcher>(module, "Matcher", nb::is_generic())
      .def(nb::init<const Matcher&>())
      .def("__init__",
           [](Matcher* self, const Schema& schema, const Vocabulary& vocabulary,
              std::optional<std::size_t> max_tokens, int key_order,
              std::optional<std::size_t> max_whitespace, int thinking,
              const std::pair<std::string, std::string>& tags, bool enforce_limits) {
             schema.require_constraints();
             const nb::gil_scoped_release released;
             new (self) Matcher(schema, vocabulary,
                                {.max_tokens = max_tokens,
                                 .key_order = decoding::KeyOrder(key_order),
                                 .max_whitespace = max_whitespace,
                                 .thinking = decoding::Thinking(thinking),
                                 .thinking_start = tags.first,
                                 .thinking_end = tags.second,
                                 .enforce_limits = enforce_limits});
           })
      .def("allows", [](Matcher& self, nb::handle token) { return self.allows(token_from(token)); })
      .def("prefer", [](Matcher& self, nb::handle token) { self.prefer(token_from(token)); })
      .def("advance", advance_or_raise)
      .def("fill_mask",
           [](Matcher& self, nb::handle mask) {
             return self.fill_mask(WritableRow(mask, mask_row).items<std::uint32_t>());
           })
      .def("mask_logits",
           [](Matcher& self, nb::handle logits) {
             return self.mask_logits(WritableRow(logits, logits_row).items<float>());
           })
      .def("rollback", roll_back, nb::arg("count") = 1)
      .def_prop_ro("is_complete", &Matcher::is_complete)
      .def_prop_ro("is_finished", &Matcher::is_finished)
      .def_prop_ro("tokens",
                   [](const Matcher& self) {
                     return std::vector(self.tokens().begin(), self.tokens().end());
                   })
      .def_prop_ro("text", whole_characters_of)
      .def_prop_ro("pointer", &Matcher::pointer)
      .def("_forced", forced_closes_of)
      .def("_deferred", deferrals_of<Matcher>)
      .def("_judge", judge_sequence, nb::arg(), nb::arg().none(), nb::arg().none());
}

const char* progress_word(Progress progress) {
  constexpr std::array words{"alive", "complete", "dead"};
  return words[std::size_t(progress)];
}

/// Calls `use` with the UTF-8 of a str, or with the bytes of anything that has some.
template <typename Use>
auto with_bytes(nb::handle text, Use use) {
  if (nb::isinstance<nb::str>(text)) return use(utf8_of(text));
  if (PyObject_CheckBuffer(text.ptr()) == 0) {
    nb::raise_type_error("the text must be a str or bytes, not %s", nb::inst_name(text).c_str());
  }
  const nb::bytes bytes(text);
  return use(std::string_view(bytes.c_str(), bytes.size()));
}

nb::object fault_fields_of(const TextMatcher& matcher) {
  const std::optional<MatchFault>& fault = matcher.fault();
  if (!fault) return nb::none();
  return nb::make_tuple(fault->offset, pointer_from(fault->pointer), fault->keyword, fault->message,
                        fault->limit ? json::to_string(*fault->limit) : "null");
}

void bind_text_matcher(nb::module_& module) {
  nb::class_<TextMatcher>(module, "TextMatcher")
      .def(nb::init<const TextMatcher&>())
      .def(nb::init<const Schema&>())
      .def("feed",
           [](TextMatcher& self, nb::handle text) {
             return progress_word(with_bytes(text, [&](auto&& bytes) { return self.feed(bytes); }));
           })
      .def("allows",
           [](TextMatcher& self, nb::handle text) {
             return with_bytes(text, [&](auto&& bytes) { return self.allows(bytes); });
           })
      .def_prop_ro("progress",
                   [](const TextMatcher& self) { return progress_word(self.progress()); })
      .def("_fault", fault_fields_of)
      .def("_deferred", deferrals_of<TextMatcher>);
}

}  // namespace

void bind_decoding(nb::module_& module) {
  bind_vocabulary(module);
  bind_matcher(module);
  bind_text_matcher(module);
}

}  // namespace holdform::python
