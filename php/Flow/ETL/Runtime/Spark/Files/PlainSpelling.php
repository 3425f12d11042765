<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;

/**
 * The texts that Spark's cast reads as our readers do.
 *
 * @internal
 */
final class PlainSpelling
{
    private const DAY = '(?!0000)\d{4}-\d\d-\d\d';

    private const CLOCK = '[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?';

    private const OFFSET = '(?:Z|[+-](?:0\d|1[0-7]):[0-5]\d)';

    private const DECLARED_FLOAT = '-?(?:(?:0|[1-9]\d{0,14})(?:\.\d++)?|\d(?:\.\d++)?[eE][+-]?\d\d?)';

    /** With more digits, inference would have chosen a decimal. */
    private const FLOAT = '-?(?:0(?:\.(?=\d)0*+\d{0,17})?|(?![\d.]{19})[1-9]\d{0,10}\.\d++|(?![\d.]{17})[1-9]\d{0,14}(?:\.\d++)?|\d(?:\.\d++)?[eE][+-]?\d\d?)';

    /**
     * A pattern for Java and PCRE. The cast still has to check the range of a number and the days of a month.
     *
     * @param ?bool $hasOffset whether a datetime must or must not have one
     *
     * @throws Unsendable
     */
    public static function of(Definition $column, bool $isDeclared, ?bool $hasOffset = null): string
    {
        $type = $column->type();

        return match (true) {
            $type instanceof DecimalType => sprintf(
                '-?(?:0%s)%s',
                $type->precision > $type->scale ? '|[1-9]\d{0,' . ($type->precision - $type->scale - 1) . '}' : '',
                $type->scale > 0 ? "(?:\\.\\d{1,{$type->scale}})?" : '',
            ),
            $type instanceof DateTimeType && $type->zone()->getName() === 'UTC' => self::DAY . match ($hasOffset) {
                true => self::CLOCK . self::OFFSET,
                false => '(?:' . self::CLOCK . ')?',
                null => '(?:' . self::CLOCK . self::OFFSET . '?)?',
            },
            $type instanceof DateTimeType => self::DAY . self::CLOCK . self::OFFSET,
            default => match (ColumnKind::of($type)) {
                ColumnKind::Integer => '(?:0|-?[1-9]\d{0,18})',
                ColumnKind::Float => $isDeclared ? self::DECLARED_FLOAT : self::FLOAT,
                ColumnKind::Boolean => '(?i:true|false)',
                ColumnKind::Date => self::DAY,
                default => throw new Unsendable(
                    "Spark does not read text as {$type->toString()}, the type of column \"{$column->name()}\"",
                ),
            },
        };
    }
}
