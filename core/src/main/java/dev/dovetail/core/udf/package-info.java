/** What the planner needs to know of the functions that users write. */
@NullMarked
package dev.dovetail.core.udf;

import org.jspecify.annotations.NullMarked;
