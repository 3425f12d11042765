<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\IO\Table\Fault;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\DateTimeType;

/** @internal The wording for cells that do not fit their columns. */
final class CellFault
{
    private const SAMPLED =
        'The type comes from the first rows. Declare it with withSchema(), infer it from all rows with '
            . 'inferSchema(infer_schema()->everyRow()->everySource()), '
            . Fault::SET_ASIDE;

    public static function missingValue(Definition $column, string $cell): Fault
    {
        return new Fault(
            sprintf(
                'column %s %s, but the schema does not allow null there',
                Fault::show($column->name()),
                trim($cell, ' ') === '' ? 'is empty' : 'holds the null value ' . Fault::show($cell),
            ),
            'Make the column nullable, ' . Fault::SET_ASIDE,
        );
    }

    public static function declaredMisfit(Definition $column, string $cell): Fault
    {
        return new Fault(
            self::holds($column, $cell) . ", which does not fit its declared type, {$column->type()->toString()}",
            self::hint($column, $cell) . 'Declare another type in withSchema(), ' . Fault::SET_ASIDE,
        );
    }

    public static function inferredMisfit(Definition $column, string $cell): Fault
    {
        return new Fault(
            self::holds($column, $cell) . ", which does not fit its inferred type, {$column
                ->type()
                ->toString()}" . match (true) {
                !$column->type() instanceof DateTimeType, $column->type() === DateTimeType::partlyAssumedUtc() => '',
                default => $column->type() === DateTimeType::assumedUtc() ? ' with no offset' : ' with an offset',
            },
            self::hint($column, $cell) . self::SAMPLED,
        );
    }

    public static function firstValue(Definition $column, string $cell): Fault
    {
        return new Fault(
            self::holds($column, $cell) . ', but was taken for text, as the first rows have no value there',
            self::SAMPLED,
        );
    }

    public static function unsettledNumber(Definition $column, string $cell): Fault
    {
        return new Fault(
            self::holds($column, $cell) . ', and the file does not show whether that point marks decimals or thousands',
            "Say which with withDecimalSeparator(): '.' if it marks decimals, ',' if it marks thousands.",
        );
    }

    private static function holds(Definition $column, string $cell): string
    {
        return sprintf('column %s holds %s', Fault::show($column->name()), Fault::show($cell));
    }

    private static function hint(Definition $column, string $cell): string
    {
        if (strpbrk($cell, '0123456789') === false || in_array(trim($cell, ' '), Markers::ALL, true)) {
            return 'If it stands for a missing value, say so with withNullValues(). ';
        }

        return match (ColumnKind::of($column->type())) {
            ColumnKind::Date,
            ColumnKind::DateTime,
                => 'withDateFormat() and withDateTimeFormat() say how dates are written. ',
            ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal => preg_match('/[^\d-]/', trim($cell)) === 1
                ? 'withDecimalSeparator() says how decimals and thousands are written. '
                : '',
            default => '',
        };
    }
}
