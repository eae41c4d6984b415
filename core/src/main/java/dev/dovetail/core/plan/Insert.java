package dev.dovetail.core.plan;

/** Writes a query's changes to a table. The input has exactly the target's row type, NOT NULL already enforced. */
public record Insert(PlanNode input, SinkTarget target) {}
