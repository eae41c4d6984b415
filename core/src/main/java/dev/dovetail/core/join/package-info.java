/** The regular joins. They emit the change kinds that Flink emits. Internal. */
@NullMarked
package dev.dovetail.core.join;

import org.jspecify.annotations.NullMarked;
