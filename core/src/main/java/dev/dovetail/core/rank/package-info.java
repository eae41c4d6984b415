/** Deduplication and top-N. Internal. */
@NullMarked
package dev.dovetail.core.rank;

import org.jspecify.annotations.NullMarked;
