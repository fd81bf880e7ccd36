// Bedrock's addresses. The wire formats write the paths, and escape a model's ARN as one segment.
#include <algorithm>

#include "provider/clouds/clouds.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// Turns the row's "bedrock-runtime.REGION.amazonaws.com" into the host that AWS's SDKs would use.
void choose_aws_host(AddressDraft& draft) {
  constexpr std::string_view runtime = "https://bedrock-runtime";
  std::string& origin = draft.base.origin;
  const std::string& region = draft.address.target.region;
  if (origin != std::string(runtime) + "." + region + ".amazonaws.com") return;
  if (text::lowered(read_variable(draft.environment, "AWS_USE_FIPS_ENDPOINT")) == "true") {
    origin.insert(runtime.size(), "-fips");
  }
  if (region.starts_with("cn-")) origin += ".cn";
}

}  // namespace

// Under amazonaws.com, a word such as "s3" in the region's place would name someone's bucket.
bool is_aws_region(std::string_view region) {
  const std::vector<std::string> words = split_at('-', region);
  const auto is_word = [](const std::string& word) {
    return !word.empty() && std::ranges::all_of(word, text::is_lower);
  };
  return words.size() >= 3 && words[0].size() <= 4 &&
         std::all_of(words.begin(), words.end() - 1, is_word) && !words.back().empty() &&
         std::ranges::all_of(words.back(), text::is_digit);
}

// arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE
std::string region_of_arn(std::string_view model) {
  const std::vector<std::string> fields = split_at(':', model);
  return fields.size() > 5 && fields[0] == "arn" && is_aws_region(fields[3]) ? fields[3] : "";
}

void finish_aws_address(AddressDraft& draft) {
  Target& target = draft.address.target;
  BaseUrl& base = draft.base;
  if (is_only_dots(target.model)) draft.refuse("this is no model's id");
  if (draft.is_default_base) choose_aws_host(draft);
  if (base.is_in("amazonaws.com") || base.is_in("amazonaws.com.cn") || base.is_in("api.aws")) {
    draft.address.needs_key = true;
    // A signature holds only in the region of the host.
    for (const std::string& label : split_at('.', base.host())) {
      if (is_aws_region(label)) target.region = label;
    }
  }
  for (const std::string_view action : {"/converse", "/converse-stream", "/invoke"}) {
    if (base.path.ends_with(action)) base.cut_path_at("/model");
  }
  draft.use_path_of_wire_format();
}

}  // namespace holdform::provider
