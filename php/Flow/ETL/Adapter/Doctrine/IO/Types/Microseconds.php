<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Types;

use Doctrine\DBAL\Types\Type;

/**
 * DBAL types whose columns keep fractions of a second.
 *
 * @internal
 */
final class Microseconds
{
    public const DATETIME = 'flow_datetime';

    public const TIME = 'flow_time';

    /** @param self::DATETIME|self::TIME $name */
    public static function registered(string $name): string
    {
        if (!Type::hasType($name)) {
            Type::addType($name, $name === self::TIME ? PreciseTimeType::class : PreciseDateTimeType::class);
        }

        return $name;
    }
}
