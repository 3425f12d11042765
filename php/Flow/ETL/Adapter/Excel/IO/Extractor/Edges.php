<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\IO\Table\HeaderCheck;
use Flow\ETL\IO\Table\HeaderSearch;
use Flow\ETL\IO\Table\Line;
use Flow\ETL\IO\Table\Look;
use Flow\ETL\IO\Table\Notes;
use Flow\ETL\IO\Table\Record;
use Flow\ETL\IO\Table\Totals;
use Flow\Native\Shape;
use Generator;

/**
 * Finds where the table of a sheet starts and ends, by the rules for the lines of a CSV file. A line starts at its
 * row's number.
 *
 * @internal
 */
final readonly class Edges
{
    /** How far the header is looked for, and how many rows under it are looked at. */
    public const TOP_ROWS = 64;
    private const DEPTH = 12;

    /** A table with fewer rows is added up, to tell totals that have no label. */
    private const LAST_ROWS = 200;

    public function __construct(
        private ReadOptions $options,
    ) {}

    /** How many of the last rows decide where the table ends. */
    public function reach(): int
    {
        return $this->options->skipFooter ?? ($this->options->header ? self::LAST_ROWS : 0);
    }

    /**
     * @param non-empty-list<!Shape::ExcelLine> $rows the first ones
     * @param ?list<string> $declared
     * @return array{Line, ?Fault} the header, or a line that may or may not be it
     */
    public function header(array $rows, ?array $declared): array
    {
        $lines = $this->lines($rows, self::span($rows), $rows[0]['number'] - 1, isTop: true);
        $found = $this->options->skipRows === null ? HeaderSearch::in($lines, self::DEPTH) : null;
        $index = $found->index ?? 0;

        if ($found?->isSure === false) {
            return [$lines[0], Fault::twoHeaders($lines[$index]->text())];
        }

        $table = array_slice($rows, $index, self::DEPTH);
        $lines = $this->lines($table, self::span($table), $table[0]['number'] - 1);
        $check = new HeaderCheck($lines[0], array_slice($lines, 1));

        return (
            $check->refusal($this->options->skipRows, $this->options->skipRowsAfterHeader, $declared) ?? [
                $lines[0],
                null,
            ]
        );
    }

    /**
     * @param list<!Shape::ExcelLine> $rows the last ones
     * @param ?!Shape::ExcelLine $header
     * @param int $above the last row above the body
     * @return ?array{Line, ?Fault} the first line under the table, or one that may or may not be a row
     */
    public function footer(array $rows, ?array $header, int $above): ?array
    {
        $isWhole = count($rows) < $this->reach();
        // A note may stand beside the table, which does not make that wider.
        [$left, $width] = self::span([
            ...($header === null ? [] : [$header]),
            ...array_filter($rows, static fn(array $row): bool => $header === null || count($row['cells']) > 1),
        ]);
        $lines = $this->lines($rows, [$left, $width], $isWhole ? $above : PHP_INT_MAX, isEnd: true);

        if ($lines === [] || $this->options->skipFooter !== null) {
            return $lines === [] ? null : [$lines[0], null];
        }

        $from = static fn(Line $first): int => count($lines) - (int) array_search($first, $lines, true);
        $notes = Notes::in(array_slice($lines, -Notes::MOST_LINES), $width, allowsShortRows: false, isFenced: false);

        if ($notes !== null && !$notes->isSure) {
            return [$notes->first, Fault::footer($notes->first->text(), $from($notes->first))];
        }

        $table = $notes === null ? $lines : array_slice($lines, 0, -$from($notes->first));
        $totals = $width > 1 ? Totals::find(self::upwards($table), $isWhole) : null;

        return match (true) {
            $totals !== null => [$totals, Fault::totals($totals->text(), $from($totals))],
            $notes !== null => [$notes->first, null],
            default => null,
        };
    }

    /**
     * @param list<!Shape::ExcelLine> $rows
     * @return array{int, int} the first position that has a value, and the width from there to the last
     */
    private static function span(array $rows): array
    {
        $left = min([
            PHP_INT_MAX,
            ...array_map(static fn(array $row): int => (int) array_key_first($row['cells']), $rows),
        ]);
        $right = max([0, ...array_map(static fn(array $row): int => (int) array_key_last($row['cells']), $rows)]);

        return $rows === [] ? [0, 0] : [$left, $right - $left + 1];
    }

    /**
     * @param list<!Shape::ExcelLine> $rows
     * @param array{int, int} $span
     * @return list<Line>
     */
    private function lines(array $rows, array $span, int $above, bool $isTop = false, bool $isEnd = false): array
    {
        [$left, $width] = $span;
        Headroom::require(count($rows) * $width * 16, 4);
        $lines = [];

        foreach ($rows as ['number' => $number, 'cells' => $filled, 'texts' => $texts]) {
            $isSetApart = ($number - 1) > $above;
            // A title or a note may be centred, or stand in any column.
            $isLoose = count($filled) === 1 && $texts !== [] && ($isTop && $width > 2 || $isEnd && $isSetApart);
            [$cells, $quoted, $above] = [array_fill(0, max($width, 1), ''), [], $number];

            foreach ($filled as $position => $cell) {
                $place = $isLoose ? 0 : max(0, min($position - $left, $width - 1));
                $cells[$place] = $cell;
                // To store a value as text is to quote it.
                $quoted += in_array($position, $texts, true) && Look::of($cell) !== Look::Word ? [$place => true] : [];
            }

            $lines[] = new Line(
                new Record(array_values($cells), $number, quoted: $quoted),
                $number,
                $isSetApart,
                $this->options->nullValues,
            );
        }

        return $lines;
    }

    /**
     * @param list<Line> $lines
     * @return Generator<int, Line, mixed, bool>
     */
    private static function upwards(array $lines): Generator
    {
        yield from array_reverse($lines);

        return true;
    }
}
