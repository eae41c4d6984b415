/** Passes from plan to plan. */
@NullMarked
package dev.dovetail.sql.physical;

import org.jspecify.annotations.NullMarked;
