#include "tests/bench/inputs.h"

#include <fmt/format.h>

#include <array>
#include <random>

namespace earley::bench {
namespace {

Sentence spaced(std::string tokens) {
  std::string text = fmt::format("{}", fmt::join(tokens, " "));
  return {std::move(tokens), std::move(text)};
}

class JsonWriter {
 public:
  Sentence write(size_t tokens) && {
    add('[', "[");
    while (sentence_.tokens.size() < tokens) {
      value(0);
      add(',', ",\n");
    }
    value(0);
    add(']', "]\n");
    return std::move(sentence_);
  }

 private:
  void add(char token, std::string_view text) {
    sentence_.tokens += token;
    sentence_.text += text;
  }

  void string() {
    std::string word(2 + random_() % 9, ' ');
    for (char& letter : word) letter = static_cast<char>('a' + random_() % 26);
    add('s', fmt::format("\"{}\"", word));
  }

  void value(int depth) {
    switch (const auto kind = random_() % (depth < 5 ? 11 : 8)) {
      case 0: return add('t', "true");
      case 1: return random_() % 2 == 0 ? add('f', "false") : add('z', "null");
      case 2: return add('n', fmt::format("-{}.{}", random_() % 100, random_() % 1000));
      case 3:
      case 4: return add('n', std::to_string(random_() % 100000));
      case 5:
      case 6:
      case 7: return string();
      default: return container(kind != 8, depth);
    }
  }

  void container(bool is_object, int depth) {
    is_object ? add('{', "{") : add('[', "[");
    for (auto left = random_() % 7; left > 0; --left) {
      if (is_object) {
        string();
        add(':', ": ");
      }
      value(depth + 1);
      if (left > 1) add(',', ", ");
    }
    is_object ? add('}', "}") : add(']', "]");
  }

  std::mt19937 random_{1};
  Sentence sentence_;
};

}  // namespace

Sentence expression_of(size_t tokens) {
  std::mt19937 random(1);
  std::string sentence;
  size_t depth = 0;
  while (sentence.size() < tokens) {
    for (; depth < 20 && random() % 5 == 0; ++depth) sentence += '(';
    sentence += 'n';
    for (; depth > 0 && random() % 4 == 0; --depth) sentence += ')';
    sentence += random() % 2 == 0 ? '+' : '*';
  }
  return spaced(sentence + 'n' + std::string(depth, ')'));
}

Sentence json_of(size_t tokens) { return JsonWriter().write(tokens); }

Sentence repeated(std::string_view tokens, size_t times, std::string_view last) {
  std::string sentence;
  for (size_t copy = 0; copy < times; ++copy) sentence += tokens;
  return spaced(sentence.append(last));
}

std::vector<std::string> python_statements() {
  constexpr std::array<std::string_view, 10> kForms{"total = price * (1 + rate) ** {} - discount",
                                                    "names = [user.name.upper() for user in users if user.age > {}]",
                                                    "print('found', len(items), 'of', {}, sep=' ')",
                                                    "from package{} import first, second as other",
                                                    "if count >= {} and not done: queue.append(job)",
                                                    "def scale(x, factor={}): return x * factor",
                                                    "table = {{'width': {}, 'rows': (1, 2.5, None)}}",
                                                    "assert matrix[row][{}:] != [], 'empty'",
                                                    "while left < right: left += step // {}",
                                                    "key = lambda pair: (-pair[1], pair[0] % {})"};
  std::vector<std::string> statements;
  for (size_t index = 0; index < 50; ++index) {
    statements.push_back(fmt::format(fmt::runtime(kForms[index % kForms.size()]), index + 1));
  }
  return statements;
}

}  // namespace earley::bench
