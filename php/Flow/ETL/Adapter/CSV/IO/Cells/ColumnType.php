<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\Formats;
use Flow\ETL\Adapter\CSV\IO\Spelling\FormattedDate;
use Flow\ETL\Adapter\CSV\IO\Spelling\NumberMark;
use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalNumber;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\DecimalType;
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

    /**
     * @param bool $pointMayGroup whether the file gives reason to think that 1.234 could be a whole number
     * @param null|RegionalNumber $usual how other columns are sure to write thousands
     */
    public static function choose(
        string $column,
        Evidence $evidence,
        Formats $formats,
        SchemaInference $inference,
        bool $pointMayGroup,
        ?RegionalNumber $usual,
    ): self {
        $read = static function (?Spelling $spelling) use ($evidence, $inference): ?self {
            $type = self::holding($evidence, $spelling, $inference);

            // NaN alone makes a float, but says nothing for a date format.
            return $type === null || $type instanceof FloatType && $spelling instanceof FormattedDate
                ? null
                : new self($type, $spelling);
        };
        $date = $formats->date($column);
        $number = $formats->number($column);
        $expected = $formats->expectedKind($column);

        // A column that the user named gets its type even if a cell disagrees, so that the cell is reported.
        if ($expected !== null) {
            return match ($expected) {
                ColumnKind::Float => $read($number) ?? new self(new FloatType(), $number),
                ColumnKind::Date => $read($date) ?? new self(new DateType(), $date),
                default => new self(self::dateTime($evidence, $date), $date),
            };
        }

        $given = ($date === null ? null : $read($date)) ?? ($number === null ? null : $read($number));

        $found = $given ?? self::settled($evidence, $read, $pointMayGroup, $usual);

        // Numbers that do not fit the decimal separator that the user gave are text.
        if ($found !== null && ($given !== null || $number === null || !$found->isNumber())) {
            return $found;
        }

        return new self(
            new StringType(
                self::ambiguity($column, $evidence, $number, $inference, $pointMayGroup),
                // To ask for strings is to declare them.
                $inference->allows(ColumnKind::Integer) || $inference->allows(ColumnKind::Float)
                    ? $evidence->misordering()
                    : null,
            ),
        );
    }

    private function isNumber(): bool
    {
        return (
            $this->type instanceof IntegerType
            || $this->type instanceof FloatType
            || $this->type instanceof DecimalType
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
                : 'the file does not show whether the day or the month comes first. '
                . 'Say so with withDateFormat() or withDateTimeFormat().'
                . ($inference->allows(ColumnKind::Date) ? '' : $naming);
        }

        $mayGroup = $given === null
            ? $pointMayGroup && !$evidence->shows(NumberMark::DecimalPoint)
            || $evidence->shows(NumberMark::DecimalComma)
            : $given->decimalSeparator === ',';

        return $spellings !== [] || $mayGroup && $evidence->shows(NumberMark::OpenPoint)
            ? 'the file has numbers such as 1.200, 1,200 or 3,5, where the mark may stand for decimals or for thousands. '
            . 'Name any cells that are not numbers with withNullValues(), and say which it is with withDecimalSeparator().'
            . ($inference->allows(ColumnKind::Float) ? '' : $naming)
            : null;
    }

    /** @param callable(?Spelling): ?self $read */
    private static function settled(
        Evidence $evidence,
        callable $read,
        bool $pointMayGroup,
        ?RegionalNumber $usual,
    ): ?self {
        $kinds = $evidence->kinds();

        if (!in_array(CellKind::Text, $kinds, true)) {
            $isOpen =
                $pointMayGroup
                && in_array(CellKind::ThreeDecimals, $kinds, true)
                && !$evidence->shows(NumberMark::DecimalPoint);

            return $isOpen && $usual === null ? null : $read($isOpen ? $usual : null);
        }

        $spellings = $evidence->regionalSpellings();

        return match (true) {
            count($spellings) === 1 => $read($spellings[0]),
            $usual !== null && ($spellings[0] ?? null) instanceof RegionalNumber => $read($usual),
            default => null,
        };
    }

    private static function holding(Evidence $evidence, ?Spelling $spelling, SchemaInference $inference): ?Type
    {
        $kinds = array_column($evidence->kinds($spelling), 'value');
        $has = static fn(CellKind ...$some): bool => array_intersect($kinds, array_column($some, 'value')) !== [];
        $fits = static fn(ColumnKind $type, CellKind ...$held): bool => (
            array_diff($kinds, array_column($held, 'value')) === []
            && $inference->allows($type)
        );
        $whole = [CellKind::Integer, CellKind::NegativeInteger, CellKind::Phone];
        $fractions = [CellKind::Float, CellKind::ThreeDecimals];

        return match (true) {
            $kinds === [],
            $has(CellKind::Phone) && !$has(CellKind::NegativeInteger, CellKind::LongFraction, ...$fractions),
            $has(CellKind::ExponentCode) && !$has(CellKind::FloatWithoutPoint, ...$fractions),
                => null,
            $fits(ColumnKind::Integer, CellKind::WideInteger, ...$whole) => new IntegerType(),
            $fits(
                ColumnKind::Float,
                CellKind::FloatWithoutPoint,
                CellKind::WeakFloat,
                CellKind::ExponentCode,
                ...$whole,
                ...$fractions,
            )
                => new FloatType(),
            $fits(ColumnKind::Decimal, CellKind::WideInteger, CellKind::LongFraction, ...$whole, ...$fractions)
                => self::decimal($evidence->digits($spelling)),
            $fits(ColumnKind::Boolean, CellKind::Boolean) => new BooleanType(),
            $fits(ColumnKind::Date, CellKind::Date) => new DateType(),
            $fits(ColumnKind::DateTime, CellKind::Date, CellKind::DateTime, CellKind::Instant) => self::dateTime(
                $evidence,
                $spelling,
            ),
            $fits(ColumnKind::Uuid, CellKind::Uuid) => new UuidType(),
            $fits(ColumnKind::Json, CellKind::Json) => new JsonType(),
            default => null,
        };
    }

    private static function dateTime(Evidence $evidence, ?Spelling $spelling): DateTimeType
    {
        $kinds = $evidence->kinds($spelling);

        // The kinds end at the first cell that does not fit, so they do not tell what the others are.
        if ($spelling instanceof FormattedDate && in_array(CellKind::Text, $kinds, true)) {
            return $spelling->hasOffset ? new DateTimeType() : DateTimeType::assumedUtc();
        }

        $clocks = array_filter(
            $kinds,
            static fn(CellKind $kind): bool => $kind === CellKind::Date || $kind === CellKind::DateTime,
        );

        return match ($clocks) {
            [] => new DateTimeType(),
            $kinds => DateTimeType::assumedUtc(),
            default => DateTimeType::partlyAssumedUtc(),
        };
    }

    /** With all the digits that there can be, so that sums and larger values have room. */
    private static function decimal(Digits $digits): ?DecimalType
    {
        return ($digits->whole + $digits->scale) <= DecimalType::MAX_PRECISION
            ? new DecimalType(DecimalType::MAX_PRECISION, $digits->scale)
            : null;
    }
}
