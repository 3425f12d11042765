<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

/** @internal What `""` stands for in the text columns of a file. */
enum QuotedEmpty: string
{
    /** In a file that quotes every cell. */
    case Null = 'null';

    /** In a file of one column that writes null as a blank line. */
    case Text = 'text';

    /** A row of nulls would be a blank line, so writers start it with `""` and leave the other cells bare. */
    case TextUnlessAlone = 'text_unless_alone';

    /** @param string $record as it stands in the file */
    public function isTextAt(int $position, string $record, int $width): bool
    {
        return match ($this) {
            self::Null => false,
            self::Text => true,
            self::TextUnlessAlone => $position > 0 || strlen(rtrim($record, "\r\n")) > ($width + 1),
        };
    }
}
