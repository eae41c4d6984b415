/** Resolves the names and types of parsed statements, and turns queries into logical trees. */
@NullMarked
package dev.dovetail.sql.bind;

import org.jspecify.annotations.NullMarked;
