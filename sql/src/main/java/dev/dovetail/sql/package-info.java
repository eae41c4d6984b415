/** Turns a Flink SQL script into plans. Internal. */
@NullMarked
package dev.dovetail.sql;

import org.jspecify.annotations.NullMarked;
