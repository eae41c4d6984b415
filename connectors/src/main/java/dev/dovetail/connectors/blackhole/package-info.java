/** A sink that discards its rows. Internal. */
@NullMarked
package dev.dovetail.connectors.blackhole;

import org.jspecify.annotations.NullMarked;
