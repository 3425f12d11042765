<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Hash;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** What a dataset hash digests each row with. */
enum HashAlgorithm: string
{
    case xxh128 = 'xxh128';
    case md5 = 'md5';
    case sha256 = 'sha256';

    public static function named(string $name): self
    {
        return (
            self::tryFrom($name) ?? throw new InvalidArgumentException(
                "A dataset hash cannot use \"{$name}\". Choose xxh128, md5 or sha256.",
            )
        );
    }
}
