package dev.dovetail.formats.text;

/** What stands between the date and the time of a timestamp. */
public enum TimestampStyle {
    SQL(' '),
    ISO_8601('T');

    private final char separator;

    TimestampStyle(char separator) {
        this.separator = separator;
    }

    char separator() {
        return separator;
    }
}
