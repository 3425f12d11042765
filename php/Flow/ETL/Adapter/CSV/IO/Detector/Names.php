<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Cells\Evidence;
use Flow\ETL\Adapter\CSV\IO\Records\Record;

/** @internal The signs that a record holds the names of the columns beneath it. */
final readonly class Names
{
    /** With fewer values beneath it, a cell that differs from them may as well be an odd value. */
    public const TELLING_ROWS = 3;

    private const MISSING_VALUE =
        '~^(?:[-?._*x]*|#.*|\\\\N|[<(]?(?:n[./]? ?[ad]\.?|null|nil|none|nan|[+-]?inf(?:inity)?|yes|no|tb[acd]'
            . '|unknown|undefined|missing|empty|blank|absent|pending|error|not .+)[>)]?)$~Di';

    /** Words that often name a column and seldom fill one. */
    private const USUAL_WORD =
        '(?:id|code|key|number|name|surname|first|last|full|title|label|description|comment|notes?|type|category|status'
            . '|address|street|line|city|town|zip|postal|post|state|region|country|e-?mail|phone|url|job|role|department'
            . '|team|company|product|item|sku|date|time|age|gender|value|amount|price|quantity|qty|unit|colou?r|size)';

    /**
     * @param array<int, string> $cells by position, trimmed
     * @param list<Record> $rows
     */
    private function __construct(
        public array $cells,
        private array $rows,
    ) {}

    /** @param list<Record> $rows those beneath it. Its blank cells are left out */
    public static function of(Record $record, array $rows): self
    {
        return new self(array_diff(array_map(trim(...), $record->cells), ['']), $rows);
    }

    /** Whether a cell is no number, date or other typed value. */
    public static function isText(string $cell): bool
    {
        return !(new Evidence())->add([$cell])->isTyped();
    }

    public function areText(): bool
    {
        foreach ($this->cells as $cell) {
            if (!self::isText($cell)) {
                return false;
            }
        }

        return true;
    }

    public function areDistinct(): bool
    {
        return count(array_unique(array_map(strtolower(...), $this->cells))) === count($this->cells);
    }

    /**
     * Names do not come again in their columns. Codes and notes for a missing value are data.
     *
     * @param list<string> $nullValues
     */
    public function areUnlikeValues(array $nullValues): bool
    {
        foreach ($this->cells as $position => $cell) {
            $column = $this->column($position);

            if (
                preg_match(self::MISSING_VALUE, $cell) === 1
                || in_array($cell, [...$nullValues, ...$column], true)
                || strpbrk($cell, '0123456789') !== false && !self::isUsual($cell) && preg_grep('/\d/', $column) !== []
            ) {
                return false;
            }
        }

        return true;
    }

    public function haveTypedColumn(): bool
    {
        foreach (array_keys($this->cells) as $position) {
            if ((new Evidence())->add($this->column($position))->isTyped()) {
                return true;
            }
        }

        return false;
    }

    /** How many are usual names, such as `city` or `First Name`, over columns that do not list such names. */
    public function countUsual(): int
    {
        return count(array_filter(
            $this->cells,
            fn(string $cell, int $position): bool => (
                self::isUsual($cell)
                && array_filter($this->column($position), self::isUsual(...)) === []
            ),
            ARRAY_FILTER_USE_BOTH,
        ));
    }

    public function areMostlyUsual(): bool
    {
        return $this->countUsual() >= max(2, count($this->cells) / 2);
    }

    /**
     * How many lack something that every value beneath them has.
     *
     * @param non-empty-string $trait a pattern
     */
    public function countLacking(string $trait): int
    {
        return count(array_filter(
            $this->cells,
            function (string $cell, int $position) use ($trait): bool {
                $values = array_diff($this->column($position), ['']);

                return (
                    $values !== []
                    && preg_match($trait, $cell) === 0
                    && preg_grep($trait, $values, PREG_GREP_INVERT) === []
                );
            },
            ARRAY_FILTER_USE_BOTH,
        ));
    }

    /** @return list<string> */
    private function column(int $position): array
    {
        return array_map(static fn(Record $row): string => trim($row->cells[$position] ?? ''), $this->rows);
    }

    private static function isUsual(string $cell): bool
    {
        return (
            preg_match(
                '/^(?:[a-z]++_)*' . self::USUAL_WORD . '(?:[ _-]?' . self::USUAL_WORD . '){0,2}[ _]?\d?$/Di',
                $cell,
            ) === 1
        );
    }
}
