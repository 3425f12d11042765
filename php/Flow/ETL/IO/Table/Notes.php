<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/** @internal Tells the notes under a table from its rows. */
final readonly class Notes
{
    public const MOST_LINES = 40;

    /** A comment, or the count of rows that database shells print. */
    private const MARKED = '/^(?:#+ |\(\d+ rows?(?: affected)?\)$)/D';

    /** What a program prints where its export breaks off. */
    private const FAILURE = '/error|exception|warning|truncated|timed? ?out/i';

    /** @param bool $isSure false if it could be a row as well */
    private function __construct(
        public Line $first,
        public bool $isSure,
    ) {}

    /**
     * A short line right under the rows is left to fail as a record, since the file may have been cut off there.
     *
     * @param list<Line> $lines the last ones, in file order
     * @param bool $allowsShortRows whether a short line would pass for a row
     * @param bool $isFenced whether a Markdown block opens above the table
     */
    public static function in(array $lines, int $width, bool $allowsShortRows, bool $isFenced): ?self
    {
        $rows = $lines;

        while ($rows !== [] && NoteLook::fits($rows[count($rows) - 1], $width)) {
            array_pop($rows);
        }

        $apart = array_filter($lines, static fn(Line $line): bool => $line->isSetApart);
        $isDoubleSpaced = count($rows) > 1 && isset($apart[count($rows) - 1], $apart[count($rows) - 2]);
        $apart = $isDoubleSpaced ? [] : $apart;

        // Such as a closing balance, with its label where the rows have their dates.
        foreach ($width > 1 ? array_intersect_key($apart, $rows) : [] as $index => $row) {
            if (isset($row->namesOver(array_slice($rows, 0, $index))[0])) {
                return new self($row, false);
            }
        }

        $notes = array_slice($lines, count($rows), preserve_keys: true);
        $isMisplaced = $notes !== [] && Line::lookOfColumn($rows, 0) !== Look::Word;

        foreach ($notes as $index => $note) {
            $cell = $note->filled[0];
            $isBare = $note->record->quoted === [];
            $isShort = count($note->record->cells) < $width;
            $isRow = $isShort ? $allowsShortRows : $width > 1 && $note->record->fits($width);
            $isProse = preg_match(NoteLook::PROSE, $cell) === 1 || $isShort && !$isRow && str_contains($cell, ' ');

            if (
                $isBare && preg_match(self::MARKED, $cell) === 1 && ($isShort || $isMisplaced)
                || $cell === NoteLook::FENCE && ($isShort || $isFenced)
                || isset($apart[$index]) && ($isMisplaced || $isProse && $width > 1) && !($isRow && $note->extent() > 1)
            ) {
                $texts = array_map(static fn(Line $line): string => $line->text(), array_slice($lines, $index));

                return new self($note, preg_grep(self::FAILURE, $texts) === []);
            }

            $isLoneNote = $isBare && $note->extent() === 1 && ($isMisplaced && $isProse || str_contains($cell, ': '));

            if (
                $isRow && isset($apart[$index])
                || $isLoneNote && $rows !== [] && ($isRow || $width === 1 && $isMisplaced)
            ) {
                return new self($note, false);
            }
        }

        return null;
    }
}
