<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Table\Fault;

/** @internal What can name a sheet. */
final class SheetName
{
    /** Excel counts a character beyond U+FFFF twice. Such names are taken up to 15 characters, where that cannot matter. */
    public const PATTERN = '~^(?!\')(?=[^/\\\\*?:\[\]\x00-\x1F\x{FFFE}\x{FFFF}]+$)(?:[^\x{10000}-\x{10FFFF}]{1,31}|.{1,15})(?<!\')$~Du';

    public static function checked(string $name): string
    {
        return preg_match(self::PATTERN, $name) === 1
            ? $name
            : throw new InvalidArgumentException(
                Fault::show($name)
                    . ' cannot name a sheet. A name has 1 to 31 characters, none of / \ * ? : [ ] and no apostrophe at either end.',
            );
    }
}
