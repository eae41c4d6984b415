/** What a runtime needs to know of a stateful operator. Internal. */
@NullMarked
package dev.dovetail.core.operator;

import org.jspecify.annotations.NullMarked;
