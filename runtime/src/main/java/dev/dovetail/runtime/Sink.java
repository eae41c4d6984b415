package dev.dovetail.runtime;

import dev.dovetail.core.connector.SinkWriter;
import dev.dovetail.core.plan.Insert;

/** An open sink, and the encoded records that the current step has for it. */
record Sink(Insert insert, SinkWriter writer, Inbox<Block> inbox) {}
