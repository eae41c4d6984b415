/** Real servers on the loopback interface, and random queries with a database to check them against. Not shipped. */
@NullMarked
package dev.dovetail.testkit;

import org.jspecify.annotations.NullMarked;
