<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

/** @internal Tells the notes under a table from its rows. */
final readonly class Notes
{
    public const MOST_LINES = 40;

    /** A comment, or the count of rows that database shells print. */
    private const MARKED = '/^(?:#+ |\(\d+ rows?(?: affected)?\)$)/D';

    /** It closes a Markdown block. */
    private const FENCE = '```';

    private const LABELLED = '/:(?: |$)/D';

    /** A label, a footnote or a sentence. */
    private const PROSE = '/:(?: |$)|^(?:[*#(\[]|©)|^(?:\S+ +){3}/D';

    /** What a program prints where its export breaks off. */
    private const FAILURE = '/error|exception|warning|truncated|timed? ?out/i';

    /** @param bool $isSure false if it could be a row as well */
    private function __construct(
        public Line $first,
        public bool $isSure,
    ) {}

    /** Whether it starts with a word and does not fill the table, or starts with a label. */
    public static function mayHold(Line $line, int $width): bool
    {
        $cell = $line->filled[0] ?? '';

        return $width === 1
            ? preg_match(self::PROSE, $cell) === 1 || $cell === self::FENCE
            : ($line->extent() === 1 || !$line->record->fits($width) || preg_match(self::LABELLED, $cell) === 1)
            && ($line->looks()[0] ?? null) === Look::Word;
    }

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

        while ($rows !== [] && self::mayHold($rows[count($rows) - 1], $width)) {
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
            $isProse = preg_match(self::PROSE, $cell) === 1 || $isShort && !$isRow && str_contains($cell, ' ');

            if (
                $isBare && preg_match(self::MARKED, $cell) === 1 && ($isShort || $isMisplaced)
                || $cell === self::FENCE && ($isShort || $isFenced)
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
