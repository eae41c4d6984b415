/** Real servers on the loopback interface, for tests and for trying the examples. Not shipped. */
@NullMarked
package dev.dovetail.testkit;

import org.jspecify.annotations.NullMarked;
