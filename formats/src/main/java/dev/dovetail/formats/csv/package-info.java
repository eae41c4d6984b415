/** The csv format. Internal. */
@NullMarked
package dev.dovetail.formats.csv;

import org.jspecify.annotations.NullMarked;
