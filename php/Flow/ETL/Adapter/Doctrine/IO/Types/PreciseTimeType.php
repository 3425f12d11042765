<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Types;

use Doctrine\DBAL\Platforms\AbstractPlatform;
use Doctrine\DBAL\Types\TimeImmutableType;

/** @internal */
final class PreciseTimeType extends TimeImmutableType
{
    use KeepsFractions;

    /** @param array<array-key, mixed> $column */
    public function getSQLDeclaration(array $column, AbstractPlatform $platform): string
    {
        return self::withFractions(parent::getSQLDeclaration($column, $platform), $platform);
    }
}
