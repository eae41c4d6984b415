/** The raw format: a message is the value of one column. */
@NullMarked
package dev.dovetail.formats.raw;

import org.jspecify.annotations.NullMarked;
