/** The {@code dovetail} command. Its flags are public; its classes are internal. */
@NullMarked
package dev.dovetail.cli;

import org.jspecify.annotations.NullMarked;
