#include "engine/notations/abnf/core_rules.h"

#include <memory>

namespace earley::abnf {

SharedFile core_rules() {
  static const auto kFile = std::make_shared<const SourceFile>("<abnf>/core.abnf", R"abnf(CRLF   = CR LF
CR     = %x0D
LF     = %x0A
LWSP   = *( WSP / CRLF WSP )
WSP    = SP / HTAB
SP     = %x20
HTAB   = %x09
DQUOTE = %x22
BIT    = "0" / "1"
DIGIT  = %x30-39
HEXDIG = DIGIT / "A" / "B" / "C" / "D" / "E" / "F"
ALPHA  = %x41-5A / %x61-7A
CTL    = %x00-1F / %x7F
VCHAR  = %x21-7E
CHAR   = %x01-7F
OCTET  = %x00-FF
)abnf",
                                                               SourceFile::Origin::BuiltIn);
  return kFile;
}

}  // namespace earley::abnf
