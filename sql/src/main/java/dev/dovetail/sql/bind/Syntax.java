package dev.dovetail.sql.bind;

import dev.dovetail.sql.syntax.Script;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Takes parsed nodes apart. */
final class Syntax {
    private Syntax() {}

    /** The operands of a chain such as {@code a OR b OR c}, found without recursion since it may have thousands. */
    static List<SqlNode> chain(SqlNode node, Predicate<SqlNode> isLink) {
        List<SqlNode> operands = new ArrayList<>();
        Deque<SqlNode> open = new ArrayDeque<>(List.of(node));
        while (!open.isEmpty()) {
            SqlNode next = open.pop();
            if (next instanceof SqlCall call && isLink.test(call)) {
                open.push(call.operand(1));
                open.push(call.operand(0));
            } else {
                operands.add(next);
            }
        }
        return operands;
    }

    static List<SqlNode> chain(SqlNode node, SqlKind kind) {
        return chain(node, link -> link.getKind() == kind);
    }

    /** The values of {@code (a, b)}, or else the node alone. */
    static List<SqlNode> tuple(SqlNode node) {
        return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
    }

    static String simpleName(SqlNode node, Script script) {
        if (node instanceof SqlIdentifier identifier && identifier.isSimple()) {
            return identifier.getSimple();
        }
        throw script.invalid(node, "a plain name is needed here", null);
    }
}
