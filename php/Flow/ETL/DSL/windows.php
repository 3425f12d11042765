<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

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

/**
 * The value `$offset` rows earlier, or `$default` if the partition has no such row. `$ignoreNulls` counts only rows with a value.
 *
 * @param string|ScalarFunction $ref
 * @param int $offset
 */
function lag(mixed $ref, mixed $offset = 1, mixed $default = null, bool $ignoreNulls = false): WindowExpression
{
    return WindowExpression::shifted(WindowKind::Lag, $ref, $offset, $default, $ignoreNulls);
}

/**
 * The value `$offset` rows later, or `$default` if the partition has no such row. `$ignoreNulls` counts only rows with a value.
 *
 * @param string|ScalarFunction $ref
 * @param int $offset
 */
function lead(mixed $ref, mixed $offset = 1, mixed $default = null, bool $ignoreNulls = false): WindowExpression
{
    return WindowExpression::shifted(WindowKind::Lead, $ref, $offset, $default, $ignoreNulls);
}

/** For a frame: the partition's first row. */
function unbounded_preceding(): FrameBound
{
    return FrameBound::unboundedPreceding();
}

/** For a frame: that many rows before the current one or, in a range, that much, as in `preceding(6, 'days')`. */
function preceding(int|float $offset, ?string $unit = null): FrameBound
{
    return FrameBound::preceding($offset, $unit);
}

/** For a frame: the current row and, in a range, its ties. */
function current_row(): FrameBound
{
    return FrameBound::currentRow();
}

/** For a frame: that many rows after the current one or, in a range, that much. */
function following(int|float $offset, ?string $unit = null): FrameBound
{
    return FrameBound::following($offset, $unit);
}

/** For a frame: the partition's last row. */
function unbounded_following(): FrameBound
{
    return FrameBound::unboundedFollowing();
}
