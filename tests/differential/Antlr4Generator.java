import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.ToolProvider;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.*;
import org.antlr.v4.tool.*;

/** Runs ANTLR 4, and the parsers that it generates, for antlr_builds_peer.py and antlr_parsers_peer.py. */
class Antlr4Generator {
  static ClassLoader generated;

  public static void main(String[] arguments) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split("\t", -1);
      List<String> rest = Arrays.asList(fields).subList(2, fields.length);
      out.println(switch (fields[0]) {
        case "build" -> build(fields[1], rest);
        case "compile" -> compile(Path.of(fields[1]));
        default -> parseWarm(fields[1], fields[2], new String(Base64.getDecoder().decode(fields[3]), StandardCharsets.UTF_8));
      });
    }
  }

  /** Generates code into the folder, and returns the numbers of the errors. A crash is ANTLR's internal error. */
  static Set<Integer> build(String folder, List<String> grammars) {
    List<String> arguments = new ArrayList<>(List.of("-encoding", "UTF-8", "-no-listener", "-o", folder));
    arguments.addAll(grammars);
    Set<Integer> errors = new TreeSet<>();
    Tool tool = new Tool(arguments.toArray(String[]::new));
    tool.addListener(new DefaultToolListener(tool) {
      @Override public void error(ANTLRMessage message) { errors.add(message.getErrorType().code); }
      @Override public void warning(ANTLRMessage message) {}
    });
    try {
      tool.processGrammarsOnCommandLine();
    } catch (RuntimeException | Error crash) {
      errors.add(ErrorType.INTERNAL_ERROR.code);
    }
    return errors;
  }

  static boolean compile(Path folder) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-g:none"));
    for (File file : folder.toFile().listFiles()) {
      if (file.getName().endsWith(".java")) arguments.add(file.getPath());
    }
    generated = new URLClassLoader(new URL[] {folder.toUri().toURL()});
    return ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)) == 0;
  }

  /**
   * While it first learns a decision, ANTLR can mix up stacks of a start rule that calls itself, and then take a later
   * alternative. The second parse of a text is free of that.
   */
  static String parseWarm(String grammar, String start, String text) throws Exception {
    parse(grammar, start, text);
    return parse(grammar, start, text);
  }

  /** "rejects", "stops early", or the printed tree. */
  static String parse(String grammar, String start, String text) throws Exception {
    BaseErrorListener bail = new BaseErrorListener() {
      @Override public void syntaxError(Recognizer<?, ?> by, Object token, int line, int column, String message,
                                        RecognitionException cause) {
        throw new IllegalStateException(message);
      }
    };
    Lexer lexer = (Lexer) generated.loadClass(grammar + "Lexer").getConstructor(CharStream.class)
        .newInstance(CharStreams.fromString(text));
    lexer.addErrorListener(bail);
    try {
      Parser parser = (Parser) generated.loadClass(grammar + "Parser").getConstructor(TokenStream.class)
          .newInstance(new CommonTokenStream(lexer));
      parser.addErrorListener(bail);
      ParserRuleContext tree = (ParserRuleContext) parser.getClass().getMethod(start).invoke(parser);
      if (parser.getCurrentToken().getType() != Token.EOF) return "\"stops early\"";
      return "\"" + tree.toStringTree(parser).replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    } catch (InvocationTargetException | IllegalStateException complaint) {
      return "\"rejects\"";
    }
  }
}
