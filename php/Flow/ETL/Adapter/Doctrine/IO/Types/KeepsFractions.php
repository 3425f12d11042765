<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Types;

use Doctrine\DBAL\Platforms\AbstractMySQLPlatform;
use Doctrine\DBAL\Platforms\AbstractPlatform;

/**
 * DBAL's own types declare columns that keep whole seconds.
 *
 * @internal
 */
trait KeepsFractions
{
    private static function withFractions(string $wholeSeconds, AbstractPlatform $platform): string
    {
        return $platform instanceof AbstractMySQLPlatform
            ? "{$wholeSeconds}(6)"
            : str_replace('(0)', '(6)', $wholeSeconds);
    }
}
