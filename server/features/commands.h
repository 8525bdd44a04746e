// The names of the commands that a client runs with workspace/executeCommand. docs/protocol.md describes each.
#pragma once

#include <string>

#include "protocol/json.h"

namespace earley::inline features {

inline constexpr std::string_view kShowForestCommand = "earley.showForest";
inline constexpr std::string_view kRecordTreeCommand = "earley.recordTree";
inline constexpr std::string_view kShowRuleCommand = "earley.showRule";
inline constexpr std::string_view kShowDiagramCommand = "earley.showDiagram";
inline constexpr std::string_view kShowTableCommand = "earley.showTable";
inline constexpr std::string_view kApplyEditCommand = "earley.applyEdit";
inline constexpr std::string_view kApplyActionCommand = "earley.applyAction";
inline constexpr std::string_view kSearchLongerCommand = "earley.searchLonger";
inline constexpr std::string_view kStopSearchCommand = "earley.stopSearch";
inline constexpr std::string_view kShowChartCommand = "earley.showChart";
inline constexpr std::string_view kShowNormalFormCommand = "earley.showNormalForm";
inline constexpr std::string_view kShowSentencesCommand = "earley.showSentences";
inline constexpr std::string_view kCompareWithSavedCommand = "earley.compareWithSaved";

/// The argument of the two commands for the search.
struct SearchArgument {
  std::string uri;
  std::optional<double> budget;
};
EARLEY_JSON(SearchArgument, uri, budget)

}  // namespace earley::inline features
