package dev.dovetail.core.row;

/** What a row does to its table. */
public enum ChangeKind {
    INSERT("+I"),
    UPDATE_BEFORE("-U"),
    UPDATE_AFTER("+U"),
    DELETE("-D");

    private static final ChangeKind[] BY_CODE = {INSERT, UPDATE_BEFORE, UPDATE_AFTER, DELETE};

    private final String symbol;

    ChangeKind(String symbol) {
        this.symbol = symbol;
    }

    public static ChangeKind ofCode(int code) {
        return BY_CODE[code];
    }

    /** The kind in two bits. */
    @SuppressWarnings("EnumOrdinal") // BY_CODE pins the order
    public int code() {
        return ordinal();
    }

    public String symbol() {
        return symbol;
    }

    public boolean isAdd() {
        return this == INSERT || this == UPDATE_AFTER;
    }
}
