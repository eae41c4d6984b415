package dev.dovetail.connectors.file;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the files of a table. */
final class FileLister {
    private final Location root;
    private final Partitioning partitioning;
    private final @Nullable Pattern pattern;

    FileLister(FileTable table) {
        root = table.root();
        partitioning = table.partitioning();
        pattern = table.options().find(FileOptions.PATH_PATTERN);
    }

    /** Refuses a path that is not there. */
    void checkRoot() {
        if (Files.notExists(root.path())) {
            boolean relative = !root.shown().startsWith("/")
                    && root.path().startsWith(Path.of("").toAbsolutePath());
            String hint = root.name().contains("*")
                    ? "name the folder, and choose its files with '" + FileOptions.PATH_PATTERN.key() + "'"
                    : relative
                            ? "a relative path starts at the working folder, "
                                    + Path.of("").toAbsolutePath()
                            : null;
            throw root.cannot("read", "no such file or folder", hint);
        }
    }

    /** The files that are there now, in the order of their paths. */
    List<InputFile> list() {
        Visitor visitor = new Visitor();
        try {
            Files.walkFileTree(root.path(), EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
        } catch (IOException e) {
            throw root.cannot("read", e);
        }
        visitor.files.sort(Comparator.comparing(file -> file.location().path()));
        return visitor.files;
    }

    private String keyOf(Path file) {
        List<String> names = List.of(file.toUri().getRawPath().split("/"));
        int depth = file.getNameCount() - root.path().getNameCount();
        return String.join("/", names.subList(names.size() - depth, names.size()));
    }

    /** The path that the script names is read whatever its name, and so is a partition. */
    private boolean isHidden(Path path) {
        String name = String.valueOf(path.getFileName());
        return (name.startsWith(".") || name.startsWith("_"))
                && !path.equals(root.path())
                && !partitioning.isPartitionFolder(name);
    }

    private final class Visitor extends SimpleFileVisitor<Path> {
        private final List<InputFile> files = new ArrayList<>();

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            // A stray pipe or socket in a folder would block the job for ever.
            boolean stray = attributes.isOther() && !file.equals(root.path());
            boolean chosen = pattern == null
                    || pattern.matcher(file.normalize().toString()).matches();
            if (chosen && !stray && !isHidden(file)) {
                files.add(new InputFile(root.at(file), keyOf(file), attributes));
            }
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) {
            if (failure instanceof NoSuchFileException || isHidden(file)) {
                return FileVisitResult.CONTINUE;
            }
            throw root.at(file).cannot("read", failure);
        }
    }
}
