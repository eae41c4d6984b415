package dev.dovetail.api;

import dev.dovetail.core.row.ByteWriter;
import dev.dovetail.core.row.Bytes;
import dev.dovetail.core.row.ChangeConsumer;
import dev.dovetail.core.row.ChangeKind;
import dev.dovetail.core.row.Slice;

/** Changes as bytes, on their way to or from the program: the kind, the row's length, and the row. */
final class ChangeBytes {
    private ChangeBytes() {}

    static void append(ChangeKind kind, Slice row, ByteWriter out) {
        out.writeByte(kind.code());
        out.writeInt(row.length());
        out.write(row);
    }

    static void forEach(Slice changes, ChangeConsumer out) {
        byte[] array = changes.array();
        Slice row = new Slice();
        for (int at = changes.offset(); at < changes.end(); at = row.end()) {
            out.accept(
                    ChangeKind.ofCode(array[at]), row.wrap(array, at + 1 + Integer.BYTES, Bytes.getInt(array, at + 1)));
        }
    }
}
