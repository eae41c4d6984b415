package dev.dovetail.connectors.file;

import java.util.UUID;

/** Shows each file as soon as it is closed. It serves jobs that take no checkpoints. */
final class ImmediatePublisher implements Publisher {
    private final String prefix = PartFile.prefix(UUID.randomUUID().toString(), 0);
    private final SuccessFile successFile;
    private long nextPart;

    ImmediatePublisher(SuccessFile successFile) {
        this.successFile = successFile;
    }

    @Override
    public String nextName() {
        return prefix + nextPart++;
    }

    @Override
    public void take(PartFile part) {
        part.publish();
    }

    @Override
    public void settled(Location folder) {
        successFile.mark(folder);
    }
}
