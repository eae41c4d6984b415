package dev.dovetail.core.plan;

/**
 * Writes a query's changes to a table. The input has the target's row type, NOT NULL already enforced, except that its
 * fields may have other names and be NOT NULL where the target's are not.
 */
public record Insert(PlanNode input, SinkTarget target) {}
