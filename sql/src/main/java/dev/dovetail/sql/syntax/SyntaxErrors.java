package dev.dovetail.sql.syntax;

import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.Messages;
import dev.dovetail.core.error.Position;
import dev.dovetail.core.error.UserException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.flink.sql.parser.impl.FlinkSqlParserImpl;
import org.apache.flink.sql.parser.impl.FlinkSqlParserImplConstants;
import org.apache.flink.sql.parser.impl.ParseException;
import org.apache.flink.sql.parser.impl.Token;
import org.apache.flink.sql.parser.impl.TokenMgrError;
import org.jspecify.annotations.Nullable;

/** Turns the parser's complaints into one short line each, which never shows a string: it may be a password. */
final class SyntaxErrors {
    private static final Pattern LEXICAL_PLACE = Pattern.compile("at line (\\d+), column (\\d+)");
    private static final Pattern WORD = Pattern.compile("[A-Za-z_]+");

    private final String sourceName;

    SyntaxErrors(String sourceName) {
        this.sourceName = sourceName;
    }

    Position at(Token token) {
        return new Position(sourceName, Math.max(token.beginLine, 1), Math.max(token.beginColumn, 1));
    }

    UserException of(ParseException e, Token first, Token lastRead) {
        if (e.currentToken == null || e.expectedTokenSequences == null) {
            return e.getMessage() == null ? unexpected(first, lastRead) : refused(e, at(lastRead));
        }
        // Tokens are read on demand, so the last one read is where the parser's longest attempt ended.
        Token culprit = e.currentToken.next;
        while (culprit.next != null && !endsStatement(culprit)) {
            culprit = culprit.next;
        }
        return unexpected(first, culprit);
    }

    UserException of(TokenMgrError e, Token lastRead) {
        String message = String.valueOf(e.getMessage());
        Matcher place = LEXICAL_PLACE.matcher(message);
        Position position = place.find()
                ? new Position(
                        sourceName, Integer.parseInt(place.group(1)), Math.max(Integer.parseInt(place.group(2)), 1))
                : at(lastRead);
        return message.contains("<EOF>")
                ? error(position, "the script ends inside a comment or a quoted name", "close it with */ or `")
                : error(
                        position,
                        "this character has no meaning in SQL",
                        "put text in 'quotes' and names in `backticks`");
    }

    UserException of(CalciteException e, Token first, Token lastRead) {
        if (first.kind == FlinkSqlParserImplConstants.IDENTIFIER) {
            return unexpected(first, first);
        }
        if (e instanceof CalciteContextException placed && placed.getCause() != null) {
            return refused(placed.getCause(), new Position(sourceName, placed.getPosLine(), placed.getPosColumn()));
        }
        return refused(e, at(lastRead));
    }

    /** What the grammar accepts and its actions then refuse, with a reason of their own. */
    private UserException refused(Throwable reason, Position position) {
        String text = String.valueOf(reason.getMessage()).lines().findFirst().orElse("");
        return text.contains("'!='")
                ? error(position, "Flink SQL has no != operator", "write <>")
                : error(position, text.replaceAll("'[^']*'", "'...'"), null);
    }

    /** Names the word before the culprit as well, since a misspelt keyword is first taken for an alias. */
    UserException unexpected(Token first, Token culprit) {
        List<Token> before = new ArrayList<>();
        for (Token token = first; token != null && token != culprit; token = token.next) {
            before.add(token);
        }
        if (before.isEmpty()) {
            return error(at(culprit), "a statement cannot start with " + describe(culprit), null);
        }
        Token previous = before.get(before.size() - 1);
        boolean optionValue =
                previous.image.equals("=") && before.size() > 1 && isString(before.get(before.size() - 2));
        boolean restOfString = isString(previous)
                && previous.endLine == culprit.beginLine
                && previous.endColumn + 1 == culprit.beginColumn;
        if (first.kind == FlinkSqlParserImplConstants.SET && before.size() == 1) {
            return error(at(culprit), "SET takes a quoted key and value", "write SET 'key' = 'value'");
        }
        if ((optionValue || restOfString) && !endsStatement(culprit) && !culprit.image.matches("[(),']")) {
            return error(
                    at(culprit),
                    "unexpected text after " + describe(previous),
                    "put a string in single quotes, and double any quote inside it");
        }
        return error(
                at(culprit),
                "unexpected " + (isString(culprit) ? "string" : describe(culprit)) + " after " + describe(previous),
                hint(culprit));
    }

    private static @Nullable String hint(Token culprit) {
        return switch (culprit.image.toUpperCase(Locale.ROOT)) {
            case "'" -> "this string is never closed";
            case "\"" -> "put text in 'single quotes' and names in `backticks`";
            case "CREATE", "INSERT", "SELECT", "SET", "DROP", "EXPLAIN" -> "is a semicolon missing before it?";
            // The parser gives up on an operator as soon as it sees that no value follows.
            case "=", "<", ">", "<=", ">=", "<>", "+", "/", "||", "AND", "OR" -> "it needs a value on each side";
            case "FROM", "WHERE", "ON", "JOIN", "AS", "WITH" -> null;
            default ->
                isReserved(culprit) ? "it is a keyword; as a name it needs backticks: `" + culprit.image + "`" : null;
        };
    }

    private static boolean isReserved(Token token) {
        if (!WORD.matcher(token.image).matches()) {
            return false;
        }
        try {
            FlinkSqlParserImpl parser = Script.parserOf(token.image);
            parser.getNextToken();
            parser.SimpleIdentifier();
            return false;
        } catch (ParseException e) {
            return true;
        }
    }

    private static String describe(Token token) {
        if (token.kind == FlinkSqlParserImplConstants.EOF) {
            return "end of the script";
        }
        if (token.image.equals("'")) {
            return "quote";
        }
        return isString(token) ? "a string" : Messages.quote(token.image);
    }

    private static boolean isString(Token token) {
        return token.image.length() > 1 && token.image.endsWith("'");
    }

    private static boolean endsStatement(Token token) {
        return token.kind == FlinkSqlParserImplConstants.EOF || token.kind == FlinkSqlParserImplConstants.SEMICOLON;
    }

    private static UserException error(Position position, String problem, @Nullable String hint) {
        return new UserException(ErrorCode.SYNTAX, position, "syntax error: " + problem, hint);
    }
}
