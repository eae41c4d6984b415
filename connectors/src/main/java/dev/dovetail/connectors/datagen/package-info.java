/** A source that makes up its rows. Internal. */
@NullMarked
package dev.dovetail.connectors.datagen;

import org.jspecify.annotations.NullMarked;
