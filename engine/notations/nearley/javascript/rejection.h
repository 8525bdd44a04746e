#pragma once

#include <map>

#include "engine/notations/nearley/javascript/constants.h"

namespace earley::nearley {

/// A postprocessor throws a match away by returning its third argument, `reject`. This tells which ones cannot.
class Rejections {
 public:
  explicit Rejections(Constants& constants) : constants_(constants), program_(constants.program()) {}

  bool may_reject(Code postprocessor);

 private:
  bool uses_third_argument(const FunctionCode& function) const;
  bool may_reject_or_make(Code function, bool is_called);
  bool may_reject_through(Code& code);

  Constants& constants_;
  const Program& program_;
  /// By a function's first token, and whether it is called to make the postprocessor.
  std::map<std::pair<uint32_t, bool>, bool> known_;
  size_t depth_ = 0;
};

}  // namespace earley::nearley
