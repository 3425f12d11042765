<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;

/** @internal What a cell looks like. A column's type follows from the set of its cells' kinds alone. */
enum CellKind: string
{
    case Integer = 'integer';
    /** An integer that a float would round. */
    case WideInteger = 'wide integer';

    /** A float whose point can only be a decimal point. */
    case Float = 'float';

    /** Such as 1.234, which is a whole number where points group thousands. */
    case ThreeDecimals = 'three decimals';

    /** Such as 1e5 or NAN, which look the same with either decimal separator. */
    case FloatWithoutPoint = 'float without a point';

    case Boolean = 'boolean';
    case Date = 'date';
    case DateTime = 'datetime';
    case Uuid = 'uuid';
    case Json = 'json';
    case Text = 'text';

    private const THREE_DECIMALS = '-?' . NumberMark::OPEN_POINT;

    /** Null for a cell that is empty or only spaces. */
    public static function of(string $cell): ?self
    {
        $text = trim($cell, ' ');

        return match (true) {
            $text === '' => null,
            Scalars::integer($text) !== null => Scalars::float($text) === null ? self::WideInteger : self::Integer,
            ltrim($text, '-0123456789') !== '' && Scalars::float($text) !== null => self::ofFloat($text),
            Scalars::boolean($text) !== null => self::Boolean,
            IsoTime::date($text) !== null => self::Date,
            IsoTime::dateTime($text) !== null => self::DateTime,
            Scalars::uuid($text) !== null => self::Uuid,
            Scalars::json($text) !== null => self::Json,
            default => self::Text,
        };
    }

    /**
     * One cell for each kind among these, keyed by the kind's value. Ends at the first text, which settles a column.
     *
     * @param array<int, string> $cells
     * @return array<string, string>
     */
    public static function examples(array $cells, ?Spelling $spelling = null): array
    {
        if ($spelling !== null) {
            return self::spelledExamples($cells, $spelling);
        }

        $examples = [];

        while (($index = array_key_last($cells)) !== null) {
            $cell = $cells[$index];
            $kind = self::of($cell);
            array_pop($cells);

            if ($kind === null || isset($examples[$kind->value])) {
                continue;
            }

            $examples[$kind->value] = $cell;

            if ($kind === self::Text) {
                break;
            }

            $cells = $kind->withoutCommonSpelling($cells);
        }

        return $examples;
    }

    /**
     * @param array<int, string> $cells
     * @return array<string, string>
     */
    private static function spelledExamples(array $cells, Spelling $spelling): array
    {
        $plain = [];

        foreach ($cells as $index => $cell) {
            $text = \trim($cell, ' ');
            $text = $text === '' ? '' : $spelling->plain($text);

            if ($text === null) {
                return [self::Text->value => $cell];
            }

            $plain[$index] = $text;
        }

        return array_map(
            static fn(string $example): string => $cells[(int) array_search($example, $plain, true)],
            self::examples($plain),
        );
    }

    private static function ofFloat(string $text): self
    {
        return match (true) {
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
        // 29 February depends on the year, so it is left to the full parser.
        $day = '\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)';
        $hour = '(?:[01]\d|2[0-3]):[0-5]\d';
        $spelling = match ($this) {
            self::Integer => '-?(?:0|[1-9]\d{0,14})',
            self::Float => '-?(?:0|[1-9]\d{0,14})\.\d++',
            self::ThreeDecimals => self::THREE_DECIMALS,
            self::Boolean => '(?i:true|false)',
            self::Date => $day,
            self::DateTime => "{$day}[T ]{$hour}:[0-5]\\d(?:\\.\\d{1,6})?(?:Z|[+-]{$hour})?",
            default => '',
        };
        $rest = preg_grep("/^(?:{$spelling})?$/D", $cells, PREG_GREP_INVERT);

        return $rest === false ? $cells : array_values($rest);
    }
}
