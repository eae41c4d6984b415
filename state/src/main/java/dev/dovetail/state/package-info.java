/** The stores that keep state outside the heap. Internal. */
@NullMarked
package dev.dovetail.state;

import org.jspecify.annotations.NullMarked;
