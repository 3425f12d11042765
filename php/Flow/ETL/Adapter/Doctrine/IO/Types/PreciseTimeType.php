<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Types;

use Doctrine\DBAL\Platforms\AbstractPlatform;
use Doctrine\DBAL\Types\TimeImmutableType;

/**
 * DBAL's own type declares a column that keeps whole seconds.
 *
 * @internal
 */
final class PreciseTimeType extends TimeImmutableType
{
    /** @param array<array-key, mixed> $column */
    public function getSQLDeclaration(array $column, AbstractPlatform $platform): string
    {
        return Microseconds::declaration(parent::getSQLDeclaration($column, $platform), $platform);
    }
}
