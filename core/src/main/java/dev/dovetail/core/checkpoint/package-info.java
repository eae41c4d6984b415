/** What stores, sources and sinks see of checkpoints. Internal. */
@NullMarked
package dev.dovetail.core.checkpoint;

import org.jspecify.annotations.NullMarked;
