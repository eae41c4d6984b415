/** The settings of a script: which exist, and which hold for the statement at hand. */
@NullMarked
package dev.dovetail.sql.setting;

import org.jspecify.annotations.NullMarked;
