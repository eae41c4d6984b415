package dev.dovetail.core.state;

import dev.dovetail.core.type.DataType;

/**
 * Describes a set of rows that an operator keeps. A store spends no space on what the table does not use.
 *
 * @param mergesEqualRows whether equal rows under a key share an entry, which {@link RowStore#find} can then find
 * @param countsMatches whether entries keep a {@link StoredRow#matches match count}
 * @param expires whether entries keep a deadline
 */
public record StateTable(
        String name,
        DataType keyType,
        DataType rowType,
        boolean mergesEqualRows,
        boolean countsMatches,
        boolean expires) {}
