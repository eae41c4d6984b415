/** How mistakes and warnings reach the user. Internal. */
@NullMarked
package dev.dovetail.core.error;

import org.jspecify.annotations.NullMarked;
