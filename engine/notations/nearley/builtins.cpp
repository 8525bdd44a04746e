#include "engine/notations/nearley/builtins.h"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "engine/text/display.h"

namespace earley::nearley {

namespace {

struct Builtin {
  std::string_view name;
  std::string_view text;
};

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"whitespace.ne", R"ne(wschar -> [\t-\f ]
__     -> wschar:+
_      -> wschar:*
)ne"},
    {"number.ne", R"ne(unsigned_int     -> [0-9]:+
unsigned_decimal -> [0-9]:+ ("." [0-9]:+):?
int              -> [-+]:? [0-9]:+
decimal          -> "-":? [0-9]:+ ("." [0-9]:+):?
percentage       -> decimal "%"
jsonfloat        -> "-":? [0-9]:+ ("." [0-9]:+):? ([Ee] [-+]:? [0-9]:+):?
)ne"},
    {"string.ne", R"ne(strescape -> [bfnrt"/\\] | "u" [\dA-Fa-f] [\dA-Fa-f] [\dA-Fa-f] [\dA-Fa-f]
dstrchar  -> [^"\n\\] | `\` strescape
sstrchar  -> [^'\n\\] | `\` strescape | `\'`
dqstring  -> `"` dstrchar:* `"`
sqstring  -> `'` sstrchar:* `'`
btstring  -> "`" [^`]:* "`"
)ne"},
    {"postprocessors.ne", R"ne(@{%
const nth = index => parts => parts[index];
const $ = indexes => parts => Object.fromEntries(Object.entries(indexes).map(([key, index]) => [key, parts[index]]));
%}
delimited[item, separator] -> $item ($separator $item):*
)ne"},
    {"cow.ne", R"ne(cow -> "MO" "O":+
)ne"},
});

}  // namespace

SharedFile builtin_file(std::string_view name) {
  const auto found = std::ranges::find(kBuiltins, name, &Builtin::name);
  if (found == kBuiltins.end()) return nullptr;
  return std::make_shared<const SourceFile>("<nearley>/" + std::string(name), std::string(found->text),
                                            SourceFile::Origin::BuiltIn);
}

std::string builtin_names() {
  std::vector<std::string> names;
  names.reserve(kBuiltins.size());
  for (const Builtin& builtin : kBuiltins) names.emplace_back(builtin.name);
  return listed(names, "and");
}

}  // namespace earley::nearley
