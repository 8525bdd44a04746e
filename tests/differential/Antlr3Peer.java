import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.ToolProvider;
import org.antlr.Tool;
import org.antlr.runtime.*;
import org.antlr.tool.ErrorManager;

/** Generates, compiles and runs ANTLR 3's parsers for antlr3_peer.py. */
class Antlr3Peer {
  static Class<?> lexer;
  static Class<?> parser;

  public static void main(String[] arguments) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split("\t", -1);
      if (fields[0].equals("load")) {
        out.println(load(Path.of(fields[1]), Path.of(fields[2])));
      } else {
        out.println(parse(fields[1], new String(Base64.getDecoder().decode(fields[2]), StandardCharsets.UTF_8)));
      }
    }
  }

  /** Builds a combined grammar in an empty folder, and returns whether that worked. */
  static boolean load(Path grammar, Path folder) throws Exception {
    PrintStream errors = System.err;
    System.setErr(System.out);
    ErrorManager.resetErrorState();
    new Tool(new String[] {"-fo", folder.toString(), grammar.toString()}).process();
    String name = grammar.getFileName().toString().replace(".g", "");
    int status = ToolProvider.getSystemJavaCompiler().run(
        null, null, null, folder.resolve(name + "Lexer.java").toString(), folder.resolve(name + "Parser.java").toString());
    System.setErr(errors);
    if (ErrorManager.getNumErrors() > 0 || status != 0) return false;
    ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
    lexer = loader.loadClass(name + "Lexer");
    parser = loader.loadClass(name + "Parser");
    return true;
  }

  /** The tokens; null where the parser rejects them; false where the lexer complains or an action throws. */
  static String parse(String start, String text) throws Exception {
    Lexer source = (Lexer) lexer.getConstructor(CharStream.class).newInstance(new ANTLRStringStream(text));
    CommonTokenStream stream = new CommonTokenStream(source);
    Parser rules = (Parser) parser.getConstructor(TokenStream.class).newInstance(stream);
    // The lexer only prints its complaints.
    ByteArrayOutputStream complaints = new ByteArrayOutputStream();
    PrintStream errors = System.err;
    System.setErr(new PrintStream(complaints));
    try {
      stream.fill();
      if (complaints.size() > 0) return "false";
      parser.getMethod(start).invoke(rules);
      if (stream.LA(1) != Token.EOF || rules.getNumberOfSyntaxErrors() > 0) return "null";
    } catch (InvocationTargetException thrownByAnAction) {
      return "false";
    } finally {
      System.setErr(errors);
    }

    StringJoiner tokens = new StringJoiner(",", "[", "]");
    for (Token token : stream.getTokens()) {
      if (token.getChannel() != Token.DEFAULT_CHANNEL || token.getType() == Token.EOF) continue;
      String name = rules.getTokenNames()[token.getType()].replace("\\", "\\\\").replace("\"", "\\\"");
      CommonToken placed = (CommonToken) token;
      tokens.add("[\"" + name + "\"," + placed.getStartIndex() + "," + (placed.getStopIndex() + 1) + "]");
    }
    return tokens.toString();
  }
}
