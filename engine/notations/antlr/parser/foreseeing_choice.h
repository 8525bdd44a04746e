// ANTLR 4's tree of a sentence, without its look-ahead and without a forest.
//
//     element: OPEN (element* CLOSE)? ;
//
// After an OPEN, ANTLR goes into the brackets if a CLOSE will be left for them. Only the end of the text tells, so
// looking ahead is quadratic, and so is the forest. But the recognizer can read the text backwards, once. Its set at
// each position then holds just the call stacks with which the rest can be parsed, and a decision is a look-up.
#pragma once

#include <memory>
#include <span>

#include "engine/notations/antlr/parser/walker.h"

namespace earley::antlr {

/// A walker from the routine `start` that takes, at each decision, the first way that leads to a parse of all the
/// letters. They are a sentence, and at least one.
std::unique_ptr<Walker> make_foreseeing_walker(const Network& network, uint32_t start, std::span<const Letter> letters,
                                               StepBudget& budget);

}  // namespace earley::antlr
