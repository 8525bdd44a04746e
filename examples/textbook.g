# Arithmetic as a textbook writes it for a top-down parser: one rule for each level of
# precedence, and no left recursion. A symbol with no rule is a terminal.
#
# Hover over a rule for its FIRST and FOLLOW sets, and for the proof that it is unambiguous.
#
# @sample n + n * n
# @sample (n+n)*n
# @reject n + * n

E  -> T E'
E' -> + T E' | ε

# A sample that touches a rule from above is parsed from that rule.
# @sample n * n
# @reject n + n
T  -> F T'
T' -> * F T' | ε
F  -> ( E ) | n
