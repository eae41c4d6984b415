/** SQL types. Internal. */
@NullMarked
package dev.dovetail.core.type;

import org.jspecify.annotations.NullMarked;
