/** The json format. Internal. */
@NullMarked
package dev.dovetail.formats.json;

import org.jspecify.annotations.NullMarked;
