// ANTLR 4 decides while it parses. It follows all the ways of a decision through the coming tokens at once, as threads,
// until only one way is left.
//
//     s: a '!' | a '?' ;   a: 'x'+ ;
//
// On `x x ?`, both ways are inside `a` after each `x`. The `?` ends the first, so the parser takes the second.
//
// At first it does not look at its own stack: a thread that leaves the rule goes on after every call of that rule.
// What it learns is kept for later. Only where two ways then go on alike does it start again with its stack, and of
// two that are still alike it takes the first. Where the first token settles a decision, it asks no more than that.
//
// So a parser can go wrong only where the text may end without `EOF`.
#pragma once

#include <memory>

#include "engine/notations/antlr/parser/walker.h"

namespace earley::antlr {

/// A walker that decides as ANTLR 4's parser does in its default mode.
std::unique_ptr<Walker> make_adaptive_walker(const Network& network, std::span<const Letter> letters,
                                             StepBudget& budget);

}  // namespace earley::antlr
