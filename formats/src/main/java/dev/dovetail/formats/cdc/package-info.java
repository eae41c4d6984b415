/** The change log formats: debezium-json, canal-json and maxwell-json. */
@NullMarked
package dev.dovetail.formats.cdc;

import org.jspecify.annotations.NullMarked;
