#include "engine/text/numbers.h"

#include <doctest/doctest.h>

#include <cstdint>

namespace earley::testing {
namespace {

TEST_CASE("a number is all of its text, and fits its type") {
  CHECK(number_in<uint8_t>("255") == 255);
  CHECK(number_in<double>("-1.5e-3") == -0.0015);
  CHECK(number_in<double>(".5") == 0.5);
  CHECK(number_in<double>("1e-310") == 1e-310);
  for (const char* text : {"", "256", "-1", "1 ", "1.0"}) CHECK_FALSE(number_in<uint8_t>(text).has_value());
  for (const char* text : {"", "+1", " 1", "1e", "1.2.3", "0x10", "inf", "nan", "1e999", "1e-999", "1,5"}) {
    CHECK_FALSE(number_in<double>(text).has_value());
  }
}

}  // namespace
}  // namespace earley::testing
