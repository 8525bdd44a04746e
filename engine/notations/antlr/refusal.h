#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/notations/antlr/characters.h"
#include "engine/text/diagnostic.h"

namespace earley::antlr {

/// The number of one error in each ANTLR. Zero where that version does not mind.
struct ErrorNumber {
  uint16_t four = 0;
  uint16_t three = 0;

  uint16_t in(Version version) const { return version == Version::Four ? four : three; }
};

inline constexpr ErrorNumber kSyntaxError{50, 100};
inline constexpr ErrorNumber kSyntaxErrorInFour{50, 0};
inline constexpr ErrorNumber kSyntaxErrorInThree{0, 100};

/// More than this in one list are left out.
inline constexpr size_t kMaxObjections = 1000;

/// "ANTLR 4".
std::string_view name_of(Version version);

/// Collects `tool-error`s and `no-effect` warnings.
class Objections {
 public:
  Objections(Version version, std::vector<Diagnostic>& found) : version_(version), found_(&found) {}

  /// "`cause` (ANTLR 4 error 69). `advice`", unless this version does not mind. The result takes fixes and related
  /// places until the next call.
  Diagnostic& refuse(ErrorNumber number, Location where, std::string_view cause, std::string_view advice = {});
  Diagnostic& warn(Location where, std::string message);

 private:
  Diagnostic& add(Diagnostic diagnostic, bool counts);

  Version version_;
  std::vector<Diagnostic>* found_;
  Diagnostic left_out_;
};

}  // namespace earley::antlr
