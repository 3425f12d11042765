<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\FrameBound;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowExpression;

/** All rows as one partition, in input order. */
function window(): Window
{
    return new Window();
}

/** Numbers a partition's rows from 1; ties keep their input order. */
function row_number(): WindowExpression
{
    return new WindowExpression(new WindowCall(WindowKind::RowNumber));
}

/** The rank in the window's order, where ties share one and leave a gap after them: 1, 1, 3. */
function rank(): WindowExpression
{
    return new WindowExpression(new WindowCall(WindowKind::Rank));
}

/** The rank in the window's order, where ties share one and leave no gap: 1, 1, 2. */
function dense_rank(): WindowExpression
{
    return new WindowExpression(new WindowCall(WindowKind::DenseRank));
}

/** The same as `dense_rank()`; Flow has both spellings. */
function dens_rank(): WindowExpression
{
    return dense_rank();
}

/** The value `$offset` rows earlier, or `$default` if the partition has no such row. */
function lag(string|ScalarFunction $ref, int $offset = 1, mixed $default = null): WindowExpression
{
    return new WindowExpression(
        new WindowCall(
            WindowKind::Lag,
            Expressions::ofColumn($ref),
            offset: FrameBound::rows('lag', $offset),
            default: $default,
        ),
    );
}

/** The value `$offset` rows later, or `$default` if the partition has no such row. */
function lead(string|ScalarFunction $ref, int $offset = 1, mixed $default = null): WindowExpression
{
    return new WindowExpression(
        new WindowCall(
            WindowKind::Lead,
            Expressions::ofColumn($ref),
            offset: FrameBound::rows('lead', $offset),
            default: $default,
        ),
    );
}

/** For `rowsBetween()`: the partition's first row. */
function unbounded_preceding(): FrameBound
{
    return FrameBound::unboundedPreceding();
}

/** For `rowsBetween()`: that many rows before the current one. */
function preceding(int $offset): FrameBound
{
    return FrameBound::preceding($offset);
}

/** For `rowsBetween()`: the current row, without its ties. */
function current_row(): FrameBound
{
    return FrameBound::currentRow();
}

/** For `rowsBetween()`: that many rows after the current one. */
function following(int $offset): FrameBound
{
    return FrameBound::following($offset);
}

/** For `rowsBetween()`: the partition's last row. */
function unbounded_following(): FrameBound
{
    return FrameBound::unboundedFollowing();
}
