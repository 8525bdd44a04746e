#include "server/features/markup.h"

#include <doctest/doctest.h>

namespace earley {

TEST_CASE("prose cannot become a link, an image or HTML") {
  const Markup markup(Markup::Kind::Markdown);
  CHECK(markup.prose("![a](b) <i> *c* _d_ &amp;") == R"(!\[a\](b) \<i> \*c\* \_d\_ \&amp;)");
  CHECK(markup.prose("# http://a www.b c@d") == R"(\# http\://a www\.b c\@d)");
  CHECK(markup.prose("a\n# b") == R"(a\\n# b)");
  CHECK(markup.prose("snake_case (a + b), @lexer: c.") == "snake_case (a + b), @lexer: c.");
}

TEST_CASE("quoted text is code, whatever backticks it has") {
  const Markup markup(Markup::Kind::Markdown);
  CHECK(markup.prose("expected `*` or `[`") == "expected `*` or `[`");
  CHECK(markup.prose("unexpected ```; expected `*`") == "unexpected `` ` ``; expected `*`");
  CHECK(markup.prose("`a`*b*`") == R"(`a`\*b\*\`)");
  CHECK(markup.code("a``b") == "``` a``b ```");
}

TEST_CASE("a block cannot be closed from inside") {
  Markup markup(Markup::Kind::Markdown);
  markup.add_block("```\n");
  markup.add_rows({{"é", "1"}, {"abc", "2"}});
  CHECK(markup.content().value == "````text\n```\n\né    1\nabc  2\n````\n");
}

TEST_CASE("a picture is base64, and is left out where it cannot be shown") {
  Markup markdown(Markup::Kind::Markdown);
  CHECK(markdown.add_picture("<svg/>é", "A tree"));
  CHECK_FALSE(markdown.add_picture(std::string(100'000, ' '), "Too large"));
  CHECK(markdown.content().value == "![A tree](data:image/svg+xml;base64,PHN2Zy8+w6k=)\n");
  CHECK_FALSE(Markup(Markup::Kind::PlainText).add_picture("<svg/>", "A tree"));
}

}  // namespace earley
