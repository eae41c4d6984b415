/** Reads and writes JSON as UTF-8 bytes, for the JSON functions. Internal. */
@NullMarked
package dev.dovetail.core.expr.json;

import org.jspecify.annotations.NullMarked;
