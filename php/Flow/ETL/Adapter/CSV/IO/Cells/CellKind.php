<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\NumberMark;

/** @internal What a cell looks like. A column's type follows from the set of its cells' kinds alone. */
enum CellKind: string
{
    case Integer = 'integer';

    case NegativeInteger = 'negative integer';

    /** A plus and seven or more digits, which is a number only beside negative numbers or fractions. */
    case Phone = 'phone';

    /** An integer that a float would round. */
    case WideInteger = 'wide integer';

    /** A float whose point can only be a decimal point. */
    case Float = 'float';

    /** Such as 1.234, which is a whole number where points group thousands. */
    case ThreeDecimals = 'three decimals';

    /** Such as 1e-5 or INF, which look the same with either decimal separator. */
    case FloatWithoutPoint = 'float without a point';

    /** Such as 1e5 or NaN, which may also stand among codes. */
    case WeakFloat = 'weak float';

    /** Such as 31E002 or 4E12, which is a number only beside other floats. */
    case ExponentCode = 'exponent code';

    /** A fraction that a float would round. */
    case LongFraction = 'long fraction';

    case Boolean = 'boolean';
    case Date = 'date';
    case DateTime = 'datetime';

    /** A datetime with an offset. */
    case Instant = 'instant';

    case Uuid = 'uuid';
    case Json = 'json';
    case Text = 'text';

    private const THREE_DECIMALS = '-?' . NumberMark::OPEN_POINT;

    /** Null for a cell that is empty or only spaces. */
    public static function of(string $cell): ?self
    {
        $text = trim($cell, ' ');
        $number = Scalars::withoutPlus($text);

        return match (true) {
            $text === '' => null,
            Scalars::integer($number) !== null => match (true) {
                $text[0] === '+' && strlen($number) >= 7 => strlen($number) > 15 ? self::Text : self::Phone,
                Scalars::float($number) === null => self::WideInteger,
                default => $text[0] === '-' ? self::NegativeInteger : self::Integer,
            },
            ltrim($number, '-0123456789') !== '' && Scalars::float($number) !== null => self::ofFloat($number),
            Scalars::boolean($text) !== null => self::Boolean,
            IsoTime::date($text) !== null => self::Date,
            IsoTime::dateTime($text) !== null => IsoTime::hasOffset($text) ? self::Instant : self::DateTime,
            Scalars::uuid($text) !== null => self::Uuid,
            Scalars::json($text) !== null => self::Json,
            default => self::Text,
        };
    }

    public function isNumber(): bool
    {
        return match ($this) {
            self::Boolean, self::Date, self::DateTime, self::Instant, self::Uuid, self::Json, self::Text => false,
            default => true,
        };
    }

    /**
     * One cell for each kind among these, keyed by the kind's value. Ends at the first text, which settles a column.
     *
     * @param array<int, string> $cells
     * @return array<string, string>
     */
    public static function examples(array $cells): array
    {
        $examples = [];

        while (($index = array_key_last($cells)) !== null) {
            $cell = $cells[$index];
            $kind = self::of($cell);
            array_pop($cells);

            if ($kind === null || isset($examples[$kind->value])) {
                continue;
            }

            $examples[$kind->value] = $cell;

            if ($kind === self::Text || $cells === []) {
                break;
            }

            $cells = $kind->withoutCommonSpelling($cells);
        }

        return $examples;
    }

    /**
     * @param array<int, string> $cells
     * @return list<self>
     */
    public static function among(array $cells): array
    {
        return array_map(self::from(...), array_keys(self::examples($cells)));
    }

    private static function ofFloat(string $text): self
    {
        return match (true) {
            preg_match('/^(?![1-9]e[1-9]\d*$)\d+[eE]\d+$/D', $text) === 1 => self::ExponentCode,
            preg_match('/^\de\d+$/D', $text) === 1 => self::WeakFloat,
            Scalars::isLongFraction($text) => self::LongFraction,
            !str_contains($text, '.') => self::FloatWithoutPoint,
            preg_match('/^' . self::THREE_DECIMALS . '$/D', $text) === 1 => self::ThreeDecimals,
            default => self::Float,
        };
    }

    /**
     * Drops, in one call, the cells that are plainly of this kind, or tell nothing more beside it.
     *
     * @param array<int, string> $cells
     * @return array<int, string>
     */
    private function withoutCommonSpelling(array $cells): array
    {
        $spelling = match ($this) {
            self::Integer => '0|[1-9]\d{0,14}',
            self::NegativeInteger => '-[1-9]\d{0,14}',
            self::WideInteger => '[1-9]\d{15,17}',
            self::Float => '-?+(?=.{1,16}$|(?=\d{1,11}\.).{17,18}$)(?:0|[1-9]\d*+)\.\d++',
            self::ThreeDecimals => self::THREE_DECIMALS,
            self::Boolean => '(?i:true|false)',
            self::Date => IsoTime::USUAL_DAY,
            self::DateTime => IsoTime::USUAL_DAY . IsoTime::USUAL_CLOCK,
            self::Instant => IsoTime::USUAL_DAY . IsoTime::USUAL_CLOCK . IsoTime::USUAL_OFFSET,
            default => '',
        };

        return array_values(Cells::without("/^(?:{$spelling})?$/D", $cells));
    }
}
