#include "engine/edit/actions/checked_fixes.h"

#include <map>
#include <utility>

#include "engine/edit/actions/flaw_trial.h"
#include "engine/edit/actions/offer.h"
#include "engine/edit/reread.h"

namespace earley::editing {

std::vector<std::vector<std::string>> checked_fixes(const Language& language, const Verdicts& verdicts,
                                                    std::span<const SampleResult> samples,
                                                    const SampleOptions& sample_options,
                                                    const std::function<void(size_t)>& on_progress) {
  const NameIndex names(language);
  const EditContext context(names, {.samples = samples, .sample_options = sample_options});
  // One edit often fixes many flaws. Once it has passed, each of the others needs only its witness tried.
  std::map<std::vector<std::pair<Span, std::string>>, Edits> passed;
  std::vector<std::vector<std::string>> titles;
  for (const Flaw& each : verdicts.flaws) {
    on_progress(titles.size());
    titles.emplace_back();
    const std::optional<KnownFlaw> flaw = known_flaw(language, each);
    uint64_t steps = 0;
    for (const Offer& fix : flaw ? fixes_of(context, *flaw, steps) : Offers()) {
      std::vector<std::pair<Span, std::string>> key{{Span(), fix.title}};
      for (TextEdit& edit : fix.draft({}).edits) key.emplace_back(edit.where.span, std::move(edit.text));
      if (const auto found = passed.find(key); found != passed.end()) {
        const std::unique_ptr<Language> after = reload(language, found->second, sample_options.loader);
        if (objection_of_witness(language, *after, fix.promise, {}).empty()) titles.back().push_back(fix.title);
      } else if (Change change = carry_out(context, fix, {}); !change.is_refused()) {
        passed.emplace(std::move(key), std::move(change.edits));
        titles.back().push_back(fix.title);
      }
    }
  }
  return titles;
}

}  // namespace earley::editing
