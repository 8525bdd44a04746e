import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.*;
import org.antlr.v4.runtime.tree.*;
import org.antlr.v4.tool.*;

/** Runs ANTLR 4's interpreters for antlr4_peer.py. */
class Antlr4Peer {
  static Grammar lexer;
  static Grammar parser;

  public static void main(String[] arguments) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split("\t", -1);
      if (fields[0].equals("load")) {
        out.println(load(fields[1], fields[2]));
      } else {
        out.println(parse(fields[1], new String(Base64.getDecoder().decode(fields[2]), StandardCharsets.UTF_8)));
      }
    }
  }

  /** Returns whether ANTLR finds no error. The two paths are the same for a combined grammar. */
  static boolean load(String lexerPath, String parserPath) {
    Tool tool = new Tool(new String[] {"-encoding", "UTF-8"});
    tool.addListener(new DefaultToolListener(tool) {
      @Override public void error(ANTLRMessage message) {}
      @Override public void warning(ANTLRMessage message) {}
    });
    lexer = parser = tool.loadGrammar(lexerPath);
    if (!lexerPath.equals(parserPath)) {
      parser = tool.createGrammar(tool.parseGrammar(parserPath));
      parser.fileName = parserPath;
      parser.ast.getOptions().remove("tokenVocab");
      parser.importVocab(lexer);
      tool.process(parser, false);
    }
    return tool.getNumErrors() == 0;
  }

  /** The tree, or null where the lexer or the parser complains or some of the text is left. */
  static String parse(String start, String text) {
    BaseErrorListener bail = new BaseErrorListener() {
      @Override public void syntaxError(Recognizer<?, ?> by, Object token, int line, int column, String message,
                                        RecognitionException cause) {
        throw new IllegalStateException(message);
      }
    };
    LexerInterpreter tokens = lexer.createLexerInterpreter(CharStreams.fromString(text));
    tokens.removeErrorListeners();
    tokens.addErrorListener(bail);
    ParserInterpreter rules = parser.createParserInterpreter(new CommonTokenStream(tokens));
    rules.removeErrorListeners();
    rules.addErrorListener(bail);
    try {
      ParseTree tree = rules.parse(parser.getRule(start).index);
      return rules.getCurrentToken().getType() == Token.EOF ? json(tree) : "null";
    } catch (IllegalStateException | EmptyStackException complaint) {
      return "null";
    }
  }

  static String json(ParseTree tree) {
    if (tree.getPayload() instanceof Token) {
      Token token = (Token) tree.getPayload();
      Vocabulary vocabulary = parser.getVocabulary();
      String name = vocabulary.getSymbolicName(token.getType());
      if (name == null) name = vocabulary.getLiteralName(token.getType());
      String quoted = name.replace("\\", "\\\\").replace("\"", "\\\"");
      return "[\"" + quoted + "\"," + token.getStartIndex() + "," + (token.getStopIndex() + 1) + "]";
    }
    StringJoiner parts = new StringJoiner(",", "[", "]");
    parts.add("\"" + parser.getRule(((RuleContext) tree).getRuleIndex()).name + "\"");
    for (int index = 0; index < tree.getChildCount(); ++index) {
      ParseTree child = tree.getChild(index);
      Object payload = child.getPayload();
      if (!(payload instanceof Token) || ((Token) payload).getType() != Token.EOF) parts.add(json(child));
    }
    return parts.toString();
  }
}
