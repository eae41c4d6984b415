/** Queries whose columns have identities instead of places, the rewrites on them, and their lowering to plans. */
@NullMarked
package dev.dovetail.sql.logical;

import org.jspecify.annotations.NullMarked;
