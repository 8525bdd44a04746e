#include "engine/notations/antlr/parser/walker.h"

namespace earley::antlr {

Walker::Outcome Walker::walk(uint32_t routine, uint32_t position, std::vector<Event>* events) {
  using Step = Place::Kind;
  const auto record = [&](Event::Kind kind, uint32_t value) {
    if (events != nullptr) events->push_back({kind, value});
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
        const uint32_t way = choose(place.value, position, stack);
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
      case Step::Round: record(Event::Kind::Round, kNone); break;
      case Step::Command: record(Event::Kind::Command, place.value); break;
      case Step::Predicate: meet_predicate(at); break;
      default: break;
    }
    at = next;
  }
  return {};
}

}  // namespace earley::antlr
