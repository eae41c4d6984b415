package dev.dovetail.state.rocksdb;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * One run's private folder. The run holds a lock on a file in it, which the system lets go of when the process dies: a
 * folder whose lock is free is a leftover, and the next run beside it removes it.
 */
final class WorkingFolder implements AutoCloseable {
    private static final String PREFIX = "dovetail-rocksdb-";
    private static final String LOCK = "owner.lock";

    /** Closing any channel to a file drops the process's lock on it, so its own folders must be known by name. */
    private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-"
            + ProcessHandle.current()
                    .info()
                    .startInstant()
                    .orElse(Instant.EPOCH)
                    .toEpochMilli() + "-";

    private final Path path;
    private final FileChannel lock;

    private WorkingFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static WorkingFolder create(Path parent) {
        try {
            if (!Files.isDirectory(parent)) {
                Files.createDirectories(parent);
            }
            Path path = Files.createTempDirectory(parent.toAbsolutePath(), OWN_PREFIX);
            WorkingFolder folder = new WorkingFolder(path, lock(path));
            removeLeftovers(parent, path);
            return folder;
        } catch (IOException e) {
            throw Failures.of(parent, e);
        }
    }

    /** The file gets its name only once it is locked, so that no other run finds it free. */
    private static FileChannel lock(Path folder) throws IOException {
        Path unnamed = folder.resolve(LOCK + ".new");
        FileChannel channel = FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try {
            channel.lock();
            Files.move(unnamed, folder.resolve(LOCK), StandardCopyOption.ATOMIC_MOVE);
            return channel;
        } catch (IOException e) {
            channel.close();
            remove(folder);
            throw e;
        }
    }

    private static void removeLeftovers(Path parent, Path own) {
        String[] names =
                parent.toFile().list((folder, name) -> name.startsWith(PREFIX) && !name.startsWith(OWN_PREFIX));
        for (String name : names == null ? new String[0] : names) {
            removeIfAbandoned(parent.resolve(name), own);
        }
    }

    private static void removeIfAbandoned(Path folder, Path own) {
        try {
            if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                    && Files.getOwner(folder).equals(Files.getOwner(own))) {
                // Two jobs of this process must not try the same lock at once.
                synchronized (WorkingFolder.class) {
                    try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
                        if (channel.tryLock() != null) {
                            remove(folder);
                        }
                    }
                }
            }
        } catch (IOException ignored) {
            // It is being made or removed by another run, or is not ours to remove.
        }
    }

    /** The lock goes last, so that a removal that is cut off can be taken up again. */
    private static void remove(Path folder) throws IOException {
        Path lockFile = folder.resolve(LOCK);
        List<Path> deepestFirst;
        try (Stream<Path> files = Files.walk(folder)) {
            deepestFirst = files.filter(file -> !file.equals(folder) && !file.equals(lockFile))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
        for (Path file : deepestFirst) {
            Files.deleteIfExists(file);
        }
        Files.deleteIfExists(lockFile);
        Files.deleteIfExists(folder);
    }

    Path path() {
        return path;
    }

    @Override
    public void close() {
        try (lock) {
            remove(path);
        } catch (IOException ignored) {
            // It is a leftover now, for the next run. That is no reason to fail a job, or to hide why it failed.
        }
    }
}
