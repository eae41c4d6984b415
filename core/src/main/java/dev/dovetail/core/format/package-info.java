/** The interfaces that a format implements. Internal. */
@NullMarked
package dev.dovetail.core.format;

import org.jspecify.annotations.NullMarked;
