import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.*;

/**
 * Times the Java parsers that ANTLR 4 generates. Its argument is a scratch folder. Each line of its input has a grammar,
 * a start rule and a file, with tabs between them. Each answer is "warm SECONDS", "unfinished SECONDS" or "rejected".
 */
class Antlr4Timer {
  static final int WARM_RUNS = 7;
  /** After this long no further warm run begins. */
  static final double ENOUGH_SECONDS = 1;
  /** A single run is given up after this long. */
  static final int CAP_SECONDS = 3;

  record Generated(Class<?> lexer, Class<?> parser) {}

  static final Map<Path, Generated> generated = new HashMap<>();
  static volatile boolean isLate;

  public static void main(String[] arguments) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split("\t");
      Path grammar = Path.of(fields[0]);
      if (!generated.containsKey(grammar)) {
        generated.put(grammar, generate(grammar, Files.createTempDirectory(Path.of(arguments[0]), "antlr")));
      }
      System.out.println(time(generated.get(grammar), fields[1], Path.of(fields[2])));
    }
  }

  static List<String> filesIn(Path folder, String ending) throws IOException {
    if (!Files.isDirectory(folder)) return List.of();
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(Path::toString).filter(name -> name.endsWith(ending)).sorted().toList();
    }
  }

  /** grammars-v4 keeps a grammar's base classes in the folder Java beside it. */
  static Generated generate(Path grammar, Path folder) throws Exception {
    List<String> options = new ArrayList<>(List.of("-encoding", "UTF-8", "-o", folder.toString(), "-Xexact-output-dir"));
    options.addAll(List.of("-lib", folder.toString()));
    options.addAll(filesIn(grammar.getParent(), ".g4"));
    new Tool(options.toArray(String[]::new)).processGrammarsOnCommandLine();
    List<String> sources = new ArrayList<>(List.of("-proc:none", "-g:none", "-nowarn", "-d", folder.toString()));
    sources.addAll(filesIn(folder, ".java"));
    sources.addAll(filesIn(grammar.resolveSibling("Java"), ".java"));
    ToolProvider.getSystemJavaCompiler().run(null, null, null, sources.toArray(String[]::new));
    ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
    String name = grammar.getFileName().toString().replaceFirst("(Parser)?\\.g4$", "");
    return new Generated(loader.loadClass(name + "Lexer"), loader.loadClass(name + "Parser"));
  }

  static String time(Generated classes, String start, Path file) throws Exception {
    CharStream text = CharStreams.fromPath(file);
    double best = Double.MAX_VALUE;
    double total = 0;
    for (int run = 0; run <= WARM_RUNS && total < ENOUGH_SECONDS; ++run) {
      isLate = false;
      FutureTask<Double> task = new FutureTask<>(() -> parse(classes, start, text));
      Thread thread = new Thread(null, task, "parser", 1 << 29);
      thread.start();
      while (thread.isAlive()) {
        thread.join(100);
        isLate = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) > CAP_SECONDS * 1e9;
      }
      Double seconds = task.get();
      if (seconds == null) return "rejected";
      if (seconds > CAP_SECONDS) return "unfinished " + CAP_SECONDS;
      if (run == 0) continue;
      best = Math.min(best, seconds);
      total += seconds;
    }
    return "warm " + best;
  }

  /** The thread's CPU time for lexing and building the tree, or null at an error. */
  static Double parse(Generated classes, String start, CharStream text) throws Exception {
    BaseErrorListener bail = new BaseErrorListener() {
      @Override public void syntaxError(Recognizer<?, ?> by, Object token, int line, int column, String message,
                                        RecognitionException cause) {
        throw new IllegalStateException(message);
      }
    };
    text.seek(0);
    Lexer lexer = (Lexer) classes.lexer.getConstructor(CharStream.class).newInstance(text);
    CommonTokenStream tokens = new CommonTokenStream(lexer) {
      @Override public void consume() {
        if (isLate) throw new IllegalStateException("late");
        super.consume();
      }
    };
    Parser parser = (Parser) classes.parser.getConstructor(TokenStream.class).newInstance(tokens);
    for (Recognizer<?, ?> each : List.of(lexer, parser)) {
      each.removeErrorListeners();
      each.addErrorListener(bail);
    }
    try {
      long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      parser.getClass().getMethod(start).invoke(parser);
      long ended = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      return parser.getCurrentToken().getType() == Token.EOF ? (ended - began) / 1e9 : null;
    } catch (InvocationTargetException complaint) {
      return isLate ? Double.POSITIVE_INFINITY : null;
    }
  }
}
