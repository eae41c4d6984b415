/** Files and folders on the local file system, read and written. Internal. */
@NullMarked
package dev.dovetail.connectors.file;

import org.jspecify.annotations.NullMarked;
