/** A sink that prints each change on a line, as Flink does. Internal. */
@NullMarked
package dev.dovetail.connectors.print;

import org.jspecify.annotations.NullMarked;
