import java.lang.reflect.Field;
import java.util.*;
import org.antlr.v4.runtime.misc.*;
import org.antlr.v4.unicode.UnicodeData;

/**
 * Prints the Unicode properties that ANTLR 4 knows, in the form that unicode_properties.cpp describes.
 *
 * usage: java -cp ANTLR.jar scripts/AntlrProperties.java > engine/notations/antlr/unicode_properties.inc
 */
class AntlrProperties {
  public static void main(String[] arguments) throws ReflectiveOperationException {
    Set<String> names = new TreeSet<>();
    for (String table : List.of("propertyCodePointRanges", "propertyAliases")) {
      Field field = UnicodeData.class.getDeclaredField(table);
      field.setAccessible(true);
      for (Object name : ((Map<?, ?>) field.get(null)).keySet()) names.add((String) name);
    }
    Map<String, StringJoiner> namesOfSet = new LinkedHashMap<>();
    for (String name : names) {
      IntervalSet set = UnicodeData.getPropertyCodePoints(name);
      if (set == null || set.isNil()) continue;
      namesOfSet.computeIfAbsent(encoded(set), key -> new StringJoiner(" ")).add(name);
    }
    System.out.println("// Written by scripts/AntlrProperties.java for ANTLR " + org.antlr.v4.Tool.VERSION + ".");
    System.out.println("// The facts are the Unicode Character Database's: https://www.unicode.org/license.txt");
    namesOfSet.forEach((set, itsNames) -> System.out.println("\" " + itsNames + " :" + set + ";\""));
  }

  static String encoded(IntervalSet set) {
    StringBuilder letters = new StringBuilder();
    int last = 0;
    for (Interval range : set.getIntervals()) {
      letters.append(number(range.a - last, 'a')).append(number(range.b - range.a, 'a'));
      last = range.b;
    }
    return letters.toString();
  }

  static String number(int value, char zero) {
    return (value < 26 ? "" : number(value / 26, 'A')) + (char) (zero + value % 26);
  }
}
