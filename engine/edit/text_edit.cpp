#include "engine/edit/text_edit.h"

#include <algorithm>

namespace earley::editing {

void sort_edits(Edits& edits) { std::ranges::stable_sort(edits, {}, &TextEdit::where); }

std::string apply_edits(std::string_view text, Edits edits, FileId file) {
  sort_edits(edits);
  std::string result;
  uint32_t copied = 0;
  for (const TextEdit& edit : edits) {
    if (edit.where.file != file) continue;
    result += Span{copied, edit.where.span.begin}.in(text);
    result += edit.text;
    copied = edit.where.span.end;
  }
  return result += text.substr(copied);
}

}  // namespace earley::editing
