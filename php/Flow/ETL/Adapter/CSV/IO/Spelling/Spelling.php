<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Spelling;

use Flow\Native\Shape;

/** @internal One way to write numbers or dates. A column has at most one, so that equal cells mean the same. */
interface Spelling
{
    /** Takes the place of a cell that is not written this way. It is neither a number nor a date. */
    public const MISSPELT = '?';

    /** @return !Shape::ParsingSpelling|null for the native reader; null if only PHP reads it */
    public function description(): array|string|null;

    /**
     * The same value with a decimal point and no grouping, or in ISO 8601. The result is still to be validated.
     *
     * @param string $text without spaces around it
     * @return null|string null if it is not written this way
     */
    public function plain(string $text): ?string;
}
