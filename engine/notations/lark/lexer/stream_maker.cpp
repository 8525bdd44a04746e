#include "engine/notations/lark/lexer/stream_maker.h"

namespace earley::lark {

StreamMaker::StreamMaker(const Terminals& terminals, const Indentation& indentation, const Utf8Lexer::Source& source)
    : source_(source),
      has_indentation_(indentation.exists()),
      stream_(empty_stream_for(source)),
      cutter_(terminals, source),
      indenter_(indentation, source.text, stream_),
      offset_(source.begin) {}

bool StreamMaker::add_next(Expected allowed) {
  const auto [kind, token] = cutter_.next(offset_, allowed);
  switch (kind) {
    case Cutter::Cut::Kind::End: indenter_.finish(); return false;
    case Cutter::Cut::Kind::NoMatch: stream_.error = LexError{word_at(source_.text, token.span.begin)}; return false;
    case Cutter::Cut::Kind::OverLimit: stream_.error = regex_limit_at(token.span.begin); return false;
    case Cutter::Cut::Kind::Token: break;
  }
  indenter_.add(token);
  offset_ = token.span.end;
  if (must_give_up(stream_, source_)) stream_.error = token_limit_at(offset_);
  return !stream_.error;
}

bool StreamMaker::add_some(Expected allowed) {
  if (!has_indentation_) offset_ = cutter_.append_uncontested(offset_, allowed, stream_.tokens);
  return add_next(allowed);
}

void StreamMaker::add_rest(Expected allowed) {
  while (add_some(allowed)) {
  }
}

bool StreamMaker::add_rest_unless_contested() {
  cutter_.watch_for_rivals();
  while (add_some(all_terminals()) && !cutter_.has_met_rivals()) {
  }
  return !cutter_.has_met_rivals();
}

}  // namespace earley::lark
