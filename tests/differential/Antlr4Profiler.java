import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.*;
import org.antlr.v4.runtime.atn.*;
import org.antlr.v4.tool.*;

/** Runs ANTLR 4's own profiler for antlr_profile_peer.py. A line has a lexer, a parser, a start rule and files. */
class Antlr4Profiler {
  public static void main(String[] arguments) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      List<String> fields = List.of(line.split("\t"));
      System.out.println(profile(fields.get(0), fields.get(1), fields.get(2), fields.subList(3, fields.size())));
    }
  }

  /** For each decision: its rule, its invocations, its tokens, and its second tries. */
  static List<String> profile(String lexerPath, String parserPath, String start, List<String> files) throws IOException {
    Tool tool = new Tool(new String[] {"-encoding", "UTF-8"});
    Grammar lexer = tool.loadGrammar(lexerPath);
    Grammar grammar = lexer;
    if (!lexerPath.equals(parserPath)) {
      grammar = tool.createGrammar(tool.parseGrammar(parserPath));
      grammar.fileName = parserPath;
      grammar.ast.getOptions().remove("tokenVocab");
      grammar.importVocab(lexer);
      tool.process(grammar, false);
    }
    ParserInterpreter parser = grammar.createParserInterpreter(null);
    parser.setProfile(true);
    for (String file : files) {
      List<? extends Token> tokens = lexer.createLexerInterpreter(CharStreams.fromFileName(file)).getAllTokens();
      // The profiler would count the hidden tokens between those that the parser looks at.
      tokens.removeIf(token -> token.getChannel() != Token.DEFAULT_CHANNEL);
      parser.setTokenStream(new CommonTokenStream(new ListTokenSource(tokens)));
      parser.parse(grammar.getRule(start).index);
    }
    List<String> rows = new ArrayList<>();
    for (DecisionInfo info : parser.getParseInfo().getDecisionInfo()) {
      String rule = parser.getRuleNames()[parser.getATN().getDecisionState(info.decision).ruleIndex];
      long tokens = info.SLL_TotalLook + info.LL_TotalLook;
      rows.add(String.format("[\"%s\", %d, %d, %d]", rule, info.invocations, tokens, info.LL_Fallback));
    }
    return rows;
  }
}
