/** The {@code kafka} source and sink. Planning a table loads none of Kafka's classes; opening it does. Internal. */
@NullMarked
package dev.dovetail.connectors.kafka;

import org.jspecify.annotations.NullMarked;
