// Makes the turns of a Converse request fit the rules of the API and of its model.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "provider/wire_format.hpp"

namespace holdform::provider {

/// What models behind Converse differ in, and no step down to another mode would mend.
struct ConverseModel {
  /// From the id. An ARN that names no model gets what most models take.
  explicit ConverseModel(std::string_view id);

  bool takes_result_status;
  bool takes_text_beside_results;
  bool takes_system_text;
  bool takes_reasoning_back;
};

/// Appends the turns, with commas between them. Each is a message that this format wrote.
void join_converse_turns(std::string& body, std::span<const std::string> turns,
                         const RequestInputs& inputs);

}  // namespace holdform::provider
