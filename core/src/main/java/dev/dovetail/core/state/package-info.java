/** The interfaces through which operators keep rows. Internal. */
@NullMarked
package dev.dovetail.core.state;

import org.jspecify.annotations.NullMarked;
