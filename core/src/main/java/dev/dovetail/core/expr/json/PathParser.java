package dev.dovetail.core.expr.json;

import dev.dovetail.core.error.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a JSON path, in the dialect that Flink takes from Jayway's JsonPath. */
final class PathParser {
    private static final Pattern MODE = Pattern.compile("\\s*(lax|strict)\\s+", Pattern.CASE_INSENSITIVE);
    private static final Pattern NAME = Pattern.compile("[^.\\[\\s(]+");
    private static final Pattern NAME_IN_FILTER = Pattern.compile("[^.\\[\\s()=!<>&|]+");
    private static final Pattern INDEX = Pattern.compile("-?\\d{1,9}");
    private static final Pattern OPERATOR = Pattern.compile("[=!<>]=|[<>]");
    private static final Pattern BARE_LITERAL = Pattern.compile("-?\\d+(\\.\\d+)?|true|false|null");

    private final String written;
    private final String text;
    private int at;
    private boolean inFilter;

    private PathParser(String written, String text) {
        this.written = written;
        this.text = text;
    }

    static JsonPath parse(String written) {
        Matcher mode = MODE.matcher(written);
        boolean named = mode.lookingAt();
        String path = written.substring(named ? mode.end() : 0).strip();
        PathParser parser = new PathParser(written, path.startsWith("$") ? path.substring(1) : "." + path);
        List<Step> steps = parser.steps();
        if (parser.at < parser.text.length()) {
            throw parser.unreadable();
        }
        return new JsonPath(steps, named && mode.group(1).equalsIgnoreCase("lax"));
    }

    private List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        while (text.startsWith(".", at) || text.startsWith("[", at)) {
            if (take(".length()") || take(".size()")) {
                if (steps.stream().anyMatch(Step::fansOut)) {
                    throw unreadable();
                }
                steps.add(new Step.Length());
                break;
            }
            if (take("..")) {
                steps.add(new Step.Anywhere(step()));
            } else {
                take(".");
                steps.add(step());
            }
        }
        return steps;
    }

    private Step step() {
        if (!take("[")) {
            return take("*") ? new Step.Children() : new Step.Member(expect(inFilter ? NAME_IN_FILTER : NAME));
        }
        Step step = bracketed();
        expect("]");
        return step;
    }

    private Step bracketed() {
        if (takeSpaced("*")) {
            return new Step.Children();
        } else if (!inFilter && take("?")) {
            return filter();
        } else if (atQuote()) {
            return new Step.Member(quoted());
        }
        String first = find(INDEX);
        if (takeSpaced(":")) {
            String until = find(INDEX);
            return new Step.Range(
                    first == null ? 0 : Integer.parseInt(first),
                    until == null ? Integer.MAX_VALUE : Integer.parseInt(until));
        } else if (first == null) {
            throw unreadable();
        }
        List<Integer> indexes = new ArrayList<>(List.of(Integer.valueOf(first)));
        while (takeSpaced(",")) {
            indexes.add(Integer.valueOf(expect(INDEX)));
        }
        return new Step.Indexes(indexes);
    }

    private Step filter() {
        expect("(");
        inFilter = true;
        List<List<FilterTest>> alternatives = new ArrayList<>();
        do {
            List<FilterTest> tests = new ArrayList<>();
            do {
                tests.add(test());
            } while (takeSpaced("&&"));
            alternatives.add(tests);
        } while (takeSpaced("||"));
        inFilter = false;
        expect(")");
        return new Step.Filter(alternatives);
    }

    private FilterTest test() {
        expect("@");
        JsonPath path = new JsonPath(steps(), true);
        skipSpaces();
        String operator = find(OPERATOR);
        if (operator == null) {
            return new FilterTest(path, "", "", false);
        }
        skipSpaces();
        return atQuote()
                ? new FilterTest(path, operator, quoted(), true)
                : new FilterTest(path, operator, expect(BARE_LITERAL), false);
    }

    private boolean atQuote() {
        return text.startsWith("'", at) || text.startsWith("\"", at);
    }

    private String quoted() {
        String quote = String.valueOf(text.charAt(at++));
        StringBuilder content = new StringBuilder();
        while (!take(quote)) {
            take("\\");
            if (at == text.length()) {
                throw unreadable();
            }
            content.append(text.charAt(at++));
        }
        return content.toString();
    }

    private boolean take(String token) {
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private boolean takeSpaced(String token) {
        skipSpaces();
        boolean found = take(token);
        skipSpaces();
        return found;
    }

    private void skipSpaces() {
        while (text.startsWith(" ", at)) {
            at++;
        }
    }

    private void expect(String token) {
        skipSpaces();
        if (!take(token)) {
            throw unreadable();
        }
    }

    private String expect(Pattern pattern) {
        String found = find(pattern);
        if (found == null) {
            throw unreadable();
        }
        return found;
    }

    private @Nullable String find(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher.group();
    }

    private IllegalArgumentException unreadable() {
        String place = at < text.length() ? "at " + Messages.quote(text.substring(at)) : "at its end";
        return new IllegalArgumentException("cannot read the JSON path " + Messages.quote(written) + " " + place);
    }
}
