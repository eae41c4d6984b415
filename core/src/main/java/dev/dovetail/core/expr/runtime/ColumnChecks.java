package dev.dovetail.core.expr.runtime;

import dev.dovetail.core.error.Messages;
import dev.dovetail.core.row.Slice;

/** Checks on values that are about to be written to a table. */
public final class ColumnChecks {
    private ColumnChecks() {}

    @SuppressWarnings("DoNotCallSuggester") // generated code calls it once it has found a NULL
    public static Slice refuseNull(CallSite site, String column) {
        throw site.failure(
                "column " + Messages.quote(column) + " is NOT NULL, but a row has NULL for it",
                "filter such rows out, or SET 'table.exec.sink.not-null-enforcer' = 'DROP' to discard them");
    }

    public static Slice countOverlong(CallSite site, Slice text, String column, long length) {
        if (text.length() > length && Texts.characterCount(text) > length) {
            String shown = Messages.quote(text.decodeUtf8());
            site.notices()
                    .count(
                            "strings cut to fit column " + Messages.quote(column),
                            () -> shown + " is longer than " + length + " characters");
        }
        return text;
    }
}
