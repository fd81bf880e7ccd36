// The request is written out in a canonical form, which AWS writes again from what arrives. The
// hash of that form is signed with a key that is derived from the secret, the day and the scope.
#include "provider/aws_signature.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>
#include <vector>

#include "text/strings.hpp"

namespace holdform::provider {

namespace {

constexpr std::string_view signing_algorithm = "AWS4-HMAC-SHA256";

std::string in_hex(std::string_view bytes, std::string_view digits = "0123456789abcdef") {
  std::string hex;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    hex.append({digits[byte >> 4], digits[byte & 15]});
  }
  return hex;
}

/// Such as "20270101T035406Z".
std::string aws_timestamp(std::int64_t unix_time) {
  const std::chrono::sys_seconds time{std::chrono::seconds(unix_time)};
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  const auto two = [](auto number) { return std::to_string(100 + number).substr(1); };
  return std::to_string(int(date.year())) + two(unsigned(date.month())) +
         two(unsigned(date.day())) + "T" + two(clock.hours().count()) +
         two(clock.minutes().count()) + two(clock.seconds().count()) + "Z";
}

/// Without the empty ones.
std::vector<std::string_view> pieces_between(std::string_view text, std::string_view marks) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find_first_of(marks));
    if (!piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
  return pieces;
}

/// The path is escaped already, and AWS escapes it once more: "%3A" is signed as "%253A".
std::string canonical_path(std::string_view path) {
  std::vector<std::string_view> segments;
  for (const std::string_view segment : pieces_between(path, "/")) {
    if (segment == ".." && !segments.empty()) segments.pop_back();
    if (segment != ".." && segment != ".") segments.push_back(segment);
  }
  std::string canonical;
  for (const std::string_view segment : segments) {
    canonical += '/';
    for (const char c : segment) {
      const bool is_plain = text::is_word(c) || c == '-' || c == '.' || c == '~';
      canonical += is_plain ? std::string(1, c) : "%" + in_hex({&c, 1}, "0123456789ABCDEF");
    }
  }
  return canonical.empty() || path.ends_with('/') ? canonical + "/" : canonical;
}

std::string canonical_query(std::string_view query) {
  std::vector<std::pair<std::string_view, std::string_view>> pairs;
  for (const std::string_view pair : pieces_between(query, "&")) {
    const std::string_view name = pair.substr(0, pair.find('='));
    pairs.emplace_back(name, pair.substr(std::min(name.size() + 1, pair.size())));
  }
  std::sort(pairs.begin(), pairs.end());
  std::string canonical;
  for (const auto& [name, value] : pairs) {
    canonical.append(canonical.empty() ? "" : "&").append(name).append("=").append(value);
  }
  return canonical;
}

/// As the Host header has it: without a login, or the port that the scheme implies.
std::string canonical_host(std::string_view origin) {
  std::string host = text::lowered(origin);
  const std::string_view usual_port = host.starts_with("https:") ? ":443" : ":80";
  if (host.ends_with(usual_port)) host.resize(host.size() - usual_port.size());
  return host.substr(host.find_last_of("/@") + 1);
}

/// Proxies and tracers rewrite these on the way.
bool may_change_in_transit(std::string_view name) {
  return text::is_one_of(name,
                         {"baggage", "connection", "expect", "keep-alive", "proxy-authenticate",
                          "proxy-authorization", "te", "traceparent", "tracestate", "trailer",
                          "transfer-encoding", "upgrade", "user-agent", "x-amzn-trace-id"});
}

std::map<std::string, std::string> headers_to_sign(const Request& request,
                                                   std::string_view origin) {
  std::map<std::string, std::string> headers{{"host", canonical_host(origin)}};
  for (const Header& header : request.headers) {
    std::string value;
    for (const std::string_view word : pieces_between(header.value, " \t")) {
      value.append(value.empty() ? "" : " ").append(word);
    }
    std::string name = text::lowered(header.name);
    if (!may_change_in_transit(name)) headers[std::move(name)] = std::move(value);
  }
  return headers;
}

}  // namespace

Hashes& host_hashes() {
  static Hashes hashes;
  return hashes;
}

void sign_for_aws(Request& request, std::string_view method, const AwsKeys& keys,
                  const AwsScope& scope, std::int64_t unix_time) {
  const Hashes& hashes = host_hashes();
  const std::string timestamp = aws_timestamp(unix_time);
  remove_header(request.headers, "Authorization");
  remove_header(request.headers, "X-Amz-Security-Token");
  set_header(request.headers, {"X-Amz-Date", timestamp});
  if (!keys.session_token.empty()) {
    request.headers.push_back({"X-Amz-Security-Token", keys.session_token, true});
  }

  const std::string_view url = request.url;
  const std::size_t query = std::min(url.find('?'), url.size());
  const std::size_t path = std::min(url.find('/', url.find("://") + 3), query);
  std::string canonical = std::string(method) + "\n" +
                          canonical_path(url.substr(path, query - path)) + "\n" +
                          canonical_query(url.substr(std::min(query + 1, url.size()))) + "\n";
  std::string names;
  for (const auto& [name, value] : headers_to_sign(request, url.substr(0, path))) {
    canonical.append(name).append(":").append(value).append("\n");
    names.append(names.empty() ? "" : ";").append(name);
  }
  canonical += "\n" + names + "\n" + in_hex(hashes.sha256(request.body));

  std::string key = "AWS4" + keys.secret;
  std::string whole_scope;
  for (const std::string& part :
       {timestamp.substr(0, 8), scope.region, scope.service, std::string("aws4_request")}) {
    key = hashes.hmac_sha256(key, part);
    whole_scope.append(whole_scope.empty() ? "" : "/").append(part);
  }
  const std::string algorithm(signing_algorithm);
  const std::string signature =
      in_hex(hashes.hmac_sha256(key, algorithm + "\n" + timestamp + "\n" + whole_scope + "\n" +
                                         in_hex(hashes.sha256(canonical))));
  request.headers.push_back({"Authorization",
                             algorithm + " Credential=" + keys.id + "/" + whole_scope +
                                 ", SignedHeaders=" + names + ", Signature=" + signature,
                             true});
}

}  // namespace holdform::provider
