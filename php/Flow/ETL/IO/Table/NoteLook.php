<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/**
 * What a line under a table looks like if it is a note.
 *
 * @internal
 */
final class NoteLook
{
    /** It closes a Markdown block. */
    public const FENCE = '```';

    /** A label, a footnote or a sentence. */
    public const PROSE = '/:(?: |$)|^(?:[*#(\[]|©)|^(?:\S+ +){3}/D';

    private const LABELLED = '/:(?: |$)/D';

    /** Whether it starts with a word and does not fill the table, or starts with a label. */
    public static function fits(Line $line, int $width): bool
    {
        $cell = $line->filled[0] ?? '';

        return $width === 1
            ? preg_match(self::PROSE, $cell) === 1 || $cell === self::FENCE
            : ($line->extent() === 1 || !$line->record->fits($width) || preg_match(self::LABELLED, $cell) === 1)
            && ($line->looks()[0] ?? null) === Look::Word;
    }
}
