<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\Formats;
use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalNumber;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/** @internal The narrowest type that holds every cell of a column without loss, and how the cells spell it. */
final readonly class ColumnType
{
    private function __construct(
        public Type $type,
        public ?Spelling $spelling = null,
    ) {}

    /** @param bool $pointMayGroup whether the file gives reason to think that 1.234 could be a whole number */
    public static function choose(
        string $column,
        Evidence $evidence,
        Formats $formats,
        SchemaInference $inference,
        bool $pointMayGroup,
    ): self {
        $read = static function (?Spelling $spelling) use ($evidence, $inference): ?self {
            $type = self::holding($evidence->kinds($spelling), $inference);

            return $type === null ? null : new self($type, $spelling);
        };
        $date = $formats->date($column);
        $number = $formats->number($column);
        $expected = $formats->expectedKind($column);

        // A column that the user named gets its type even if a cell disagrees, so that the cell is reported.
        if ($expected !== null) {
            return match ($expected) {
                ColumnKind::Float => $read($number) ?? new self(new FloatType(), $number),
                ColumnKind::Date => $read($date) ?? new self(new DateType(), $date),
                default => new self(new DateTimeType(), $date),
            };
        }

        $given = ($date === null ? null : $read($date)) ?? ($number === null ? null : $read($number));

        return (
            $given ?? self::settled(
                $evidence,
                $read,
                $number !== null,
                $pointMayGroup,
            ) ?? new self(new StringType(self::ambiguity($column, $evidence, $number, $inference, $pointMayGroup)))
        );
    }

    /** Why a column that stays text must not be converted later either. */
    private static function ambiguity(
        string $column,
        Evidence $evidence,
        ?RegionalNumber $given,
        SchemaInference $inference,
        bool $pointMayGroup,
    ): ?string {
        $spellings = $evidence->regionalSpellings();
        // Where inference may not choose the type, only an option that names the column does.
        $naming = " As inferSchema() keeps the column as text, give that option the column's name, \"{$column}\", too.";

        if ($spellings !== [] && !$spellings[0] instanceof RegionalNumber) {
            return count($spellings) === 1
                ? null
                : 'the CSV file does not show whether the day or the month comes first. '
                . 'Say so with withDateFormat() or withDateTimeFormat().'
                . ($inference->allows(ColumnKind::Date) ? '' : $naming);
        }

        $mayGroup = $given === null
            ? $pointMayGroup && !$evidence->shows(NumberMark::DecimalPoint)
            || $evidence->shows(NumberMark::DecimalComma)
            : $given->decimalSeparator === ',';

        return $spellings !== [] || $mayGroup && $evidence->shows(NumberMark::OpenPoint)
            ? 'the CSV file has numbers such as 1.200, 1,200 or 3,5, where the mark may stand for decimals or for thousands. '
            . 'Name any cells that are not numbers with withNullValues(), and say which it is with withDecimalSeparator().'
            . ($inference->allows(ColumnKind::Float) ? '' : $naming)
            : null;
    }

    /**
     * @param callable(?Spelling): ?self $read
     * @param bool $isNoNumber whether the cells do not fit the decimal separator that the user gave
     */
    private static function settled(Evidence $evidence, callable $read, bool $isNoNumber, bool $pointMayGroup): ?self
    {
        $kinds = $evidence->kinds();

        if (!$evidence->isPlain()) {
            $spellings = $evidence->regionalSpellings();
            $found = count($spellings) === 1 ? $read($spellings[0]) : null;
        } else {
            $isOpen =
                $pointMayGroup
                && in_array(CellKind::ThreeDecimals->value, $kinds, true)
                && !in_array(CellKind::Float->value, $kinds, true);
            $found = $isOpen ? null : $read(null);
        }

        return $isNoNumber && ($found?->type instanceof IntegerType || $found?->type instanceof FloatType)
            ? null
            : $found;
    }

    /** @param list<string> $kinds values of CellKind */
    private static function holding(array $kinds, SchemaInference $inference): ?Type
    {
        $fits = static fn(ColumnKind $type, CellKind ...$held): bool => (
            array_diff($kinds, array_column($held, 'value')) === []
            && $inference->allows($type)
        );

        return match (true) {
            $kinds === [] => null,
            $fits(ColumnKind::Integer, CellKind::Integer, CellKind::WideInteger) => new IntegerType(),
            $fits(
                ColumnKind::Float,
                CellKind::Integer,
                CellKind::Float,
                CellKind::ThreeDecimals,
                CellKind::FloatWithoutPoint,
            )
                => new FloatType(),
            $fits(ColumnKind::Boolean, CellKind::Boolean) => new BooleanType(),
            $fits(ColumnKind::Date, CellKind::Date) => new DateType(),
            $fits(ColumnKind::DateTime, CellKind::Date, CellKind::DateTime) => new DateTimeType(),
            $fits(ColumnKind::Uuid, CellKind::Uuid) => new UuidType(),
            $fits(ColumnKind::Json, CellKind::Json) => new JsonType(),
            default => null,
        };
    }
}
