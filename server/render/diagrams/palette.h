// The colours of each theme, and the style sheets that are made of them.
#pragma once

#include <string>
#include <string_view>

#include "protocol/theme.h"
#include "server/render/diagrams/phrase.h"

namespace earley::inline render {

struct Palette {
  struct Paint {
    std::string_view fill;
    std::string_view outline;
  };

  /// Of a whole page. Pictures have none.
  std::string_view background;
  /// Text with no box behind it.
  std::string_view text;
  std::string_view boxed_text;
  std::string_view faint;
  std::string_view track;
  std::string_view link;
  Paint rule;
  Paint token;
  Paint plain;
  Paint conflict;
  /// Blue and orange, which most colour-blind readers tell apart. The second is dashed too.
  std::string_view first_path;
  std::string_view second_path;
  /// The opacity of a box that neither path passes.
  std::string_view dimming;
};

const Palette& palette_of(lsp::Theme theme);

/// The CSS class.
std::string_view class_of(Look look);

/// For the inside of one SVG.
std::string picture_style(lsp::Theme theme);
/// For a page in an editor, with its pictures.
std::string page_style(lsp::Theme theme);
/// For a document of its own. With no theme, it follows the browser's.
std::string document_style(lsp::Theme theme);

}  // namespace earley::inline render
