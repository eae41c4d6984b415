/** The interfaces that a connector implements. Internal. */
@NullMarked
package dev.dovetail.core.connector;

import org.jspecify.annotations.NullMarked;
