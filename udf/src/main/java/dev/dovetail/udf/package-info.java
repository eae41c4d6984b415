/**
 * Runs scalar and table functions that were compiled against Flink. The one public class names no class of Flink's,
 * so nothing of it is loaded until a script calls a function.
 */
@NullMarked
package dev.dovetail.udf;

import org.jspecify.annotations.NullMarked;
