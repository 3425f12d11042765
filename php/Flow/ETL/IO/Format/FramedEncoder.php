<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

/**
 * For a format that puts text between its records and after the last.
 *
 * @internal
 */
interface FramedEncoder extends TextEncoder
{
    /** What every file ends with. */
    public function footer(): string;

    /** What goes between two results of encode() in one file. */
    public function separator(): string;
}
