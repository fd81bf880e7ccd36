#include "statistics/culprits.hpp"

#include "text/wording.hpp"

namespace holdform::statistics {

void name_culprits(Report& report, const changes::Blame& blame, const advice::Evidence& evidence) {
  for (advice::Item& item : report.advice) {
    if (!item.remedy) continue;
    const changes::Count all{report.total.attempts, evidence.need(*item.remedy).attempts};
    const auto culprit = blame.culprit(*item.remedy, all);
    if (!culprit) continue;
    const double share = double(culprit->count.attempts) / double(all.attempts);
    item.evidence.insert(
        item.evidence.begin(),
        {culprit->field + " " + key_text(culprit->value) + " has " +
         text::grouped(culprit->count.lost) + " of the " + text::grouped(all.lost) +
         " with this fault, in " + percent_text(share) + " of the attempts"});
  }
}

}  // namespace holdform::statistics
