import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import javax.tools.ToolProvider;
import org.antlr.Tool;
import org.antlr.runtime.*;
import org.antlr.tool.*;

/** Runs ANTLR 3, and the parsers that it generates, for antlr_builds_peer.py and antlr_parsers_peer.py. */
class Antlr3Generator {
  static ClassLoader generated;
  static final ByteArrayOutputStream complaints = new ByteArrayOutputStream();

  public static void main(String[] arguments) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(new PrintStream(complaints));
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split("\t", -1);
      List<String> rest = Arrays.asList(fields).subList(2, fields.length);
      complaints.reset();
      Object answer = switch (fields[0]) {
        case "build" -> buildUnlessEndless(fields[1], rest);
        case "compile" -> compile(Path.of(fields[1]));
        default -> parse(fields[1], fields[2], new String(Base64.getDecoder().decode(fields[3]), StandardCharsets.UTF_8));
      };
      out.println(answer);
      if (answer == null) return;
    }
  }

  /** Null where ANTLR's analysis explodes, as it does on a few small grammars. Then this program ends. */
  static Set<Integer> buildUnlessEndless(String folder, List<String> grammars) throws Exception {
    try {
      return CompletableFuture.supplyAsync(() -> build(folder, grammars), task -> {
        Thread thread = new Thread(null, task, "ANTLR", 64 << 20);
        thread.setDaemon(true);
        thread.start();
      }).get(10, TimeUnit.SECONDS);
    } catch (TimeoutException endless) {
      return null;
    }
  }

  /** Generates code into the folder, and returns the numbers of the errors. A crash is ANTLR's internal error. */
  static Set<Integer> build(String folder, List<String> grammars) {
    List<String> arguments = new ArrayList<>(List.of("-fo", folder));
    arguments.addAll(grammars);
    ErrorManager.resetErrorState();
    // It stops at the first error, because its analysis of a left-recursive grammar can take hours.
    ErrorManager.setErrorListener(new ANTLRErrorListener() {
      @Override public void info(String message) {}
      @Override public void warning(Message message) {}
      @Override public void error(Message message) { throw new Error(); }
      @Override public void error(ToolMessage message) { throw new Error(); }
    });
    Set<Integer> errors = new TreeSet<>();
    try {
      new Tool(arguments.toArray(String[]::new)).process();
    } catch (RuntimeException | Error crash) {
      if (ErrorManager.getNumErrors() == 0) errors.add(ErrorManager.MSG_INTERNAL_ERROR);
    }
    for (int number : ErrorManager.getErrorState().errorMsgIDs.toArray()) errors.add(number);
    // What its own lexer cannot read, it prints and passes over.
    if (complaints.size() > 0 && errors.isEmpty()) errors.add(ErrorManager.MSG_SYNTAX_ERROR);
    return errors;
  }

  /** ANTLR 3 writes unreachable statements for a few grammars. Their files are deleted. */
  static boolean compile(Path folder) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-g:none"));
    for (File file : folder.toFile().listFiles()) {
      if (file.getName().endsWith(".java")) arguments.add(file.getPath());
    }
    generated = new URLClassLoader(new URL[] {folder.toUri().toURL()});
    complaints.reset();
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)) == 0) return true;
    boolean hasDeleted = false;
    for (String file : arguments) {
      if (complaints.toString().contains(file + ":")) hasDeleted |= Files.deleteIfExists(Path.of(file));
    }
    return hasDeleted && compile(folder);
  }

  /** "rejects", "stops early", "accepts" or "endless". The lexer and the parser only print their complaints. */
  static String parse(String grammar, String start, String text) throws Exception {
    Lexer lexer = (Lexer) generated.loadClass(grammar + "Lexer").getConstructor(CharStream.class)
        .newInstance(new ANTLRStringStream(text));
    CommonTokenStream tokens = new CommonTokenStream(lexer) {
      int looks = 0;

      @Override public int LA(int ahead) {
        if (++looks > 1_000_000) throw new StackOverflowError();
        return super.LA(ahead);
      }
    };
    Parser parser = (Parser) generated.loadClass(grammar + "Parser").getConstructor(TokenStream.class).newInstance(tokens);
    try {
      parser.getClass().getMethod(start).invoke(parser);
    } catch (InvocationTargetException crash) {
      return crash.getCause() instanceof StackOverflowError ? "\"endless\"" : "\"rejects\"";
    }
    boolean hasReadAll = tokens.LA(1) == Token.EOF;
    return complaints.size() > 0 ? "\"rejects\"" : hasReadAll ? "\"accepts\"" : "\"stops early\"";
  }
}
