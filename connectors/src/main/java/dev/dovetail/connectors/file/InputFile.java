package dev.dovetail.connectors.file;

import java.nio.file.attribute.BasicFileAttributes;

/** A file to read, as it was when it was listed. */
record InputFile(Location location, BasicFileAttributes attributes) {
    /** Whether it is a pipe or a device: of unknown length, slow to come, and readable only once. */
    boolean isPipe() {
        return attributes.isOther();
    }
}
