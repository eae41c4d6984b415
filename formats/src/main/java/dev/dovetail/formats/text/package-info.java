/** What the text formats share: values as text in both directions, and what to do with bad ones. Internal. */
@NullMarked
package dev.dovetail.formats.text;

import org.jspecify.annotations.NullMarked;
