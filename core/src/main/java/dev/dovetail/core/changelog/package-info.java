/** Operators that keep a changelog exact on its way from a source to a sink. Internal. */
@NullMarked
package dev.dovetail.core.changelog;

import org.jspecify.annotations.NullMarked;
