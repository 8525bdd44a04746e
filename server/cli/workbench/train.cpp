#include <fmt/format.h>

#include <filesystem>

#include "engine/text/display.h"
#include "engine/treebank/model_file.h"
#include "engine/treebank/training.h"
#include "engine/treebank/word_vectors.h"
#include "server/cli/arguments.h"
#include "server/cli/workbench/commands.h"
#include "server/cli/workbench/treebank_arguments.h"
#include "server/native/disk.h"
#include "server/native/threads.h"
#include "server/render/json.h"

namespace earley::inline cli {

namespace {

constexpr uint64_t kMaxEpochs = 10'000;

struct TrainArguments {
  TreebankArguments treebank;
  std::optional<std::string> output;
  std::optional<std::string> vectors;
  std::optional<uint64_t> epochs;
  uint64_t width = TrainingOptions().width;
  uint64_t seed = TrainingOptions().seed;
  uint64_t threads = 0;
  bool json = false;
};

/// Before the work, so that it is not done in vain.
void check_train_arguments(const TrainArguments& arguments) {
  if (arguments.output.value_or("").empty() || arguments.output == "-")
    throw CommandError("name the model's file with -o MODEL");
  if (arguments.epochs == 0U || arguments.epochs > kMaxEpochs)
    throw CommandError(fmt::format("--epochs takes a number from 1 to {}", kMaxEpochs));
  if (arguments.width == 0 || arguments.width > kMaxModelWidth)
    throw CommandError(fmt::format("--width takes a number from 1 to {}", kMaxModelWidth));
  const std::string& output = *arguments.output;
  if (const std::string problem = obstacle_to_writing(output); !problem.empty())
    throw CommandError(output + ' ' + problem);
  // As after `train -o *.mrg`.
  const SharedFile old = read_regular_file(output, kMaxTreebankBytes).file;
  std::error_code error;
  if ((old && !read_treebank(old->text(), kMainFile).error) ||
      std::filesystem::equivalent(output, arguments.vectors.value_or(""), error)) {
    throw CommandError(output + " holds trees or vectors, which the model would replace; give -o another file");
  }
}

void print_training(const TrainArguments& arguments, const Training& training, const Console& console) {
  if (training.left_out > 0) {
    console.complain(
        fmt::format("left out {} of more than {} words", counted(training.left_out, "tree"), kMaxModelWords));
  }
  if (arguments.json) {
    console.out << json_line({{"model", *arguments.output},
                              {"trees", training.learnt_from},
                              {"heldOut", training.held_out},
                              {"leftOut", training.left_out},
                              {"epoch", training.best.epoch},
                              {"f1", training.best.f1}})
                << '\n';
    return;
  }
  console.out << fmt::format("{}: learnt from {}, with F1 {:.4f} after epoch {} on {}\n", printable(*arguments.output),
                             counted(training.learnt_from, "tree"), training.best.f1, training.best.epoch,
                             training.held_out == 0 ? "the same trees, since they are too few to hold some out"
                                                    : fmt::format("{} held out", training.held_out));
}

int run_train(const TrainArguments& arguments, const Console& console) {
  check_train_arguments(arguments);
  std::vector<TreebankTree> trees = arguments.treebank.read(console);
  if (trees.empty()) return kExitCouldNotRun;
  TrainingOptions options{.seed = arguments.seed,
                          .width = static_cast<uint32_t>(arguments.width),
                          .epochs = arguments.epochs,
                          .side_by_side = on_threads(arguments.threads)};
  if (arguments.vectors) {
    const SharedFile file = read_argument(*arguments.vectors, console, kMaxVectorFileBytes);
    VectorFile read = read_word_vectors(*file, trees);
    if (read.error) return refuse_input(console, {&file, 1}, *read.error);
    options.vectors = std::move(read.vectors);
  }
  options.report = [&](const EpochReport& report) {
    console.err << fmt::format("epoch {} of {}: loss {:.3f}, F1 {:.4f}{}\n", report.epoch, report.epochs, report.loss,
                               report.f1, report.is_best ? ", the best so far" : "")
                << std::flush;
  };
  const Training training = train_span_model(std::move(trees), std::move(options));
  if (!training.obstacle.empty()) throw CommandError(training.obstacle);
  if (const std::string problem = replace_file(*arguments.output, write_model(training.model)); !problem.empty())
    throw CommandError(*arguments.output + ' ' + problem);
  print_training(arguments, training, console);
  return kExitClean;
}

}  // namespace

Command train_command() {
  const auto arguments = std::make_shared<TrainArguments>();
  return {"train", "Learn a neural span scorer from bracketed trees.",
          all_of_options(
              {arguments->treebank.options(),
               {{"-o,--output", &arguments->output, "The model's file. It is replaced only at the end.", "MODEL"},
                {"--vectors", &arguments->vectors, "Word vectors to start from, as GloVe or word2vec text.", "FILE"},
                {"--epochs", &arguments->epochs, "The most passes over the trees. 30, or more for a few trees.", "N"},
                {"--width", &arguments->width, "The size of the network's layers. 120 unless given.", "N"},
                {"--seed", &arguments->seed, "The same seed gives the same model.", "N"},
                {"--threads", &arguments->threads, "The most threads. One for each core unless given.", "N"},
                json_option(arguments->json)}}),
          [arguments](const Console& console) { return run_train(*arguments, console); }};
}

}  // namespace earley::inline cli
