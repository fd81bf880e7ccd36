// Reads a request that someone else wrote, as far as it bears on how the answer is judged.
//
// A log does not say which wire format a request is in. It need not be that of the reply, since
// proxies translate, and a logger may spread one request over several fields. So every format reads
// every part, and adds the facts that it recognises.
#pragma once

#include <string_view>
#include <vector>

#include "provider/response.hpp"

namespace holdform::provider {

/// The names point into the documents that were read.
struct RequestFacts {
  /// Takes a request's body, or any object with some of its fields.
  void read(const Cursor& body);
  /// The same for an object that is mostly no request, such as a reply. Those of the Responses API
  /// repeat the request's settings.
  void read_if_it_has_tools(const Cursor& object);
  [[nodiscard]] Expected expected() const;

  // For the wire formats. Both pass over an absent name.
  void offer(const Cursor& name);
  /// For a tool that is forced, or is one of a few that are allowed.
  void allow(const Cursor& name);

  std::vector<std::string_view> offered;
  std::vector<std::string_view> allowed;
  /// Whether the provider runs a tool itself, whose calls are not among those of an Answer.
  bool has_built_in_tool = false;
  bool requires_call = false;
  bool forbids_calls = false;
  bool forbids_parallel_calls = false;
  /// Whether the text must follow a response schema, or at least be JSON.
  bool has_response_format = false;
};

}  // namespace holdform::provider
