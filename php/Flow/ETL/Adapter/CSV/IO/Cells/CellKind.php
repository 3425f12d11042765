<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

/** @internal What a cell looks like. A column's type follows from the set of its cells' kinds alone. */
enum CellKind: string
{
    case Integer = 'integer';
    /** An integer that a float would round. */
    case WideInteger = 'wide integer';
    case Float = 'float';
    case Boolean = 'boolean';
    case Date = 'date';
    case DateTime = 'datetime';
    case Uuid = 'uuid';
    case Json = 'json';
    case Text = 'text';

    /** Null for a cell that is empty or only spaces. */
    public static function of(string $cell): ?self
    {
        $text = trim($cell, ' ');

        return match (true) {
            $text === '' => null,
            Scalars::integer($text) !== null => Scalars::float($text) === null ? self::WideInteger : self::Integer,
            ltrim($text, '-0123456789') !== '' && Scalars::float($text) !== null => self::Float,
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

            if ($kind === self::Text) {
                break;
            }

            $cells = $kind->withoutCommonSpelling($cells);
        }

        return $examples;
    }

    /**
     * Drops, in one call, the cells that are plainly of this kind.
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
            self::Boolean => '(?i:true|false)',
            self::Date => $day,
            self::DateTime => "{$day}[T ]{$hour}:[0-5]\\d(?:\\.\\d{1,6})?(?:Z|[+-]{$hour})?",
            default => '',
        };
        $rest = preg_grep("/^(?:{$spelling})?$/D", $cells, PREG_GREP_INVERT);

        return $rest === false ? $cells : array_values($rest);
    }
}
