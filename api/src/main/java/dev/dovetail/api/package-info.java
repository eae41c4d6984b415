/** Runs Flink SQL scripts inside a Java program; start at {@link dev.dovetail.api.Dovetail}. This is the only public package. */
@NullMarked
package dev.dovetail.api;

import org.jspecify.annotations.NullMarked;
