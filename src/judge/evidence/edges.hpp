// No part of a number, a code, an address or a word stands for the whole.
#pragma once

#include <cstddef>

#include "evidence/index.hpp"
#include "evidence/search.hpp"
#include "evidence/words.hpp"

namespace holdform::evidence {

/// Whether `text` is an email address or a URL, in which every mark counts.
[[nodiscard]] bool is_address(std::string_view text);

/// Whether the word at `index` is digits with a minus sign or a decimal point before them: '-',
/// '.' or 0. `gap` is what stands before it.
[[nodiscard]] char sign_before(const Words& words, std::size_t index, const Gap& gap);

/// Whether the word at `index` and the one before it are parts of one thing. `keeps_first` tells
/// which of the two a quotation would take.
[[nodiscard]] bool are_joined(const Words& words, std::size_t index, bool keeps_first);

/// Whether a run of the source, which spells `value`, is more than a part of something else.
[[nodiscard]] bool stands_alone(const Index& source, Run run, const Words& value);

}  // namespace holdform::evidence
