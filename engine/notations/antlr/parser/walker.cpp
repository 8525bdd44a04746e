#include "engine/notations/antlr/parser/walker.h"

#include <algorithm>
#include <utility>

namespace earley::antlr {

std::vector<Letter> letters_of(std::span<const Token> tokens) {
  std::vector<Letter> letters;
  letters.reserve(tokens.size());
  for (const Token& token : tokens) letters.push_back(token.terminal);
  return letters;
}

void Walker::start_on(std::span<const Letter> letters) {
  letters_ = letters;
  farthest_ = 0;
  predicate = last_doubt = kNone;
}

uint32_t Walker::choose_and_tell(uint32_t decision, uint32_t position, std::span<Frame> stack) {
  const uint32_t before = std::exchange(farthest_, position);
  look_ = {};
  const uint32_t way = choose(decision, position, stack);
  // A trial of ANTLR 3 makes decisions of its own meanwhile.
  Look look = std::exchange(look_, {});
  look.decision = decision;
  look.position = position;
  if (look.tokens == 0) look.tokens = farthest_ - position + 1;
  on_look(look);
  farthest_ = std::max(farthest_, before);
  return way;
}

Walker::Outcome Walker::walk(uint32_t routine, uint32_t position, std::vector<Event>* events) {
  using Step = Place::Kind;
  const auto record = [&](Event::Kind kind, uint32_t value) {
    if (events != nullptr) events->push_back(Event{kind, value});
  };
  std::vector<Frame> stack(1);
  record(Event::Kind::Enter, routine);
  for (uint32_t at = network_.routines[routine].start; budget_.spend(1);) {
    const Place& place = network_.places[at];
    uint32_t next = place.next;
    switch (place.kind) {
      case Step::Read:
        if (!network_.reads(place, letter_at(position)) && !place.takes_end) return {false, position, at};
        record(Event::Kind::Read, position);
        // The next token is cut as soon as this one is taken.
        if (position < letters_.size()) letter_at(++position);
        break;
      case Step::Choose: {
        const uint32_t way =
            on_look ? choose_and_tell(place.value, position, stack) : choose(place.value, position, stack);
        if (way == kNone) return {false, position, at};
        if (network_.decisions[place.value].kind == Decision::Kind::Tokens) record(Event::Kind::Token, way);
        next = network_.decisions[place.value].ways[way].place;
        break;
      }
      case Step::Call:
        stack.push_back({at, place.level});
        record(Event::Kind::Enter, place.value);
        next = network_.routines[place.value].start;
        break;
      case Step::Return:
        record(Event::Kind::Leave, place.value);
        if (stack.size() == 1) return {true, position};
        next = network_.places[stack.back().call].next;
        stack.pop_back();
        break;
      case Step::Level:
        if (stack.back().level > place.value) return {false, position, at};
        break;
      case Step::EndOfText:
        if (letter_at(position) != kEndLetter) return {false, position, at};
        break;
      case Step::Round: record(Event::Kind::Round, 0); break;
      case Step::Command: record(Event::Kind::Command, place.value); break;
      case Step::Predicate: meet_predicate(at); break;
      default: break;
    }
    at = next;
  }
  return {false, position};
}

}  // namespace earley::antlr
