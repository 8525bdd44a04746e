#include <algorithm>
#include <memory>
#include <vector>

#include "engine/notations/antlr/parser/generated_parser.h"

namespace earley::antlr {

class GeneratedParser::DecisionProfiler final : public Profiler {
 public:
  explicit DecisionProfiler(const GeneratedParser& parser)
      : parser_(parser), profiles_(parser.network().decisions.size()) {}

  Outcome add(const Text& text) override {
    // A walker that ran out has learnt things that are not so.
    if (!walker_ || budget_.exhausted()) walker_ = parser_.make_walker({}, budget_);
    budget_ = StepBudget(kMaxProfileSteps * parser_.loaded_.limit_factor(), text.stop);
    const Forest none;
    const TokenStream stream = parser_.tokens_of({text.text, text.start, text.lexer, none, text.stop}, budget_);
    const std::vector<Letter> letters = letters_of(stream.tokens);
    uint64_t next_report = 0;
    walker_->start_on(letters);
    walker_->on_look = [&](const Walker::Look& look) {
      count(look, stream);
      if (!text.on_progress || budget_.spent() < next_report) return;
      next_report = budget_.spent() + kStepsBetweenReports;
      text.on_progress(look.position / (static_cast<double>(letters.size()) + 1));
    };
    const Walker::Outcome walked = walker_->walk(parser_.loaded_.grammar().symbol(text.start).rule, 0, nullptr);
    ++texts_;
    Outcome outcome{Outcome::End::Failed, walked.position, span_at(stream, walked.position).begin,
                    walker_->predicate != kNone};
    if (walked.has_matched && walked.position == letters.size() && !stream.error) outcome.end = Outcome::End::Finished;
    if (budget_.exhausted() || (stream.error && stream.error->over_limit)) outcome.end = Outcome::End::OverLimit;
    return outcome;
  }

  std::vector<DecisionProfile> decisions() const override {
    std::vector<DecisionProfile> made;
    for (size_t number = 0; number < profiles_.size(); ++number) {
      if (profiles_[number].times == 0) continue;
      const Decision& decision = parser_.network().decisions[number];
      DecisionProfile& profile = made.emplace_back(profiles_[number]);
      profile.kind = kind_of(decision);
      profile.rule = decision.rule;
      profile.where = decision.where;
      profile.exit = decision.exit;
      for (const Decision::Way& way : decision.ways) profile.ways.push_back(way.where);
    }
    return made;
  }

 private:
  static constexpr uint64_t kStepsBetweenReports = 1 << 16;

  static DecisionProfile::Kind kind_of(const Decision& decision) {
    switch (decision.kind) {
      case Decision::Kind::Optional: return DecisionProfile::Kind::Optional;
      case Decision::Kind::Loop: return DecisionProfile::Kind::Repetition;
      case Decision::Kind::OperatorLoop: return DecisionProfile::Kind::Operators;
      default: return DecisionProfile::Kind::Alternatives;
    }
  }

  static Span span_at(const TokenStream& stream, uint32_t position) {
    if (position < stream.tokens.size()) return stream.tokens[position].span;
    const uint32_t end = stream.error ? stream.error->span.begin : stream.end;
    return {end, end};
  }

  void count(const Walker::Look& look, const TokenStream& stream) {
    const uint32_t loop = parser_.network().decisions[look.decision].loop;
    DecisionProfile& profile = profiles_[loop == kNone ? look.decision : loop];
    ++profile.times;
    profile.tokens += look.tokens + look.tokens_with_stack;
    profile.second_tries += look.tokens_with_stack > 0 ? 1 : 0;
    profile.tokens_of_second_tries += look.tokens_with_stack;
    profile.ties += look.is_tie ? 1 : 0;
    const uint32_t tokens = std::max(look.tokens, look.tokens_with_stack);
    if (tokens <= profile.longest.tokens) return;
    const Span span{span_at(stream, look.position).begin, span_at(stream, look.position + tokens - 1).end};
    profile.longest = {texts_, span, tokens, walker_->rivals()};
  }

  const GeneratedParser& parser_;
  StepBudget budget_{0};
  std::unique_ptr<Walker> walker_;
  /// By decision.
  std::vector<DecisionProfile> profiles_;
  size_t texts_ = 0;
};

std::unique_ptr<Profiler> GeneratedParser::profiler() const { return std::make_unique<DecisionProfiler>(*this); }

}  // namespace earley::antlr
