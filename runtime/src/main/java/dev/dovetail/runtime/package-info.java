/** Runs a plan in one process, in steps, between which nothing is in flight. Internal. */
@NullMarked
package dev.dovetail.runtime;

import org.jspecify.annotations.NullMarked;
