/** The checkpoint folder: its files, their formats, and which checkpoint holds. Internal. */
@NullMarked
package dev.dovetail.runtime.checkpoint;

import org.jspecify.annotations.NullMarked;
